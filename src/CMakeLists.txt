# The layers of the library, from the bottom up. CONTRIBUTING.md says what each is for.
find_package(hwy REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

nqueens_layer(src/core)

if(NQUEENS_HAS_CUDA)
  nqueens_layer(kernels EXCLUDE "/no_cuda.cpp$")
  target_link_libraries(nqueens_kernels PUBLIC CUDA::toolkit ${CMAKE_DL_LIBS})
  # Kernels call the constexpr mask functions that the host uses. Line information is for Nsight Compute.
  target_compile_options(nqueens_kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr -lineinfo>)
  nqueens_layer(src/methods)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
else()
  nqueens_layer(kernels ONLY "/(no_cuda|settings).cpp$")
  nqueens_layer(src/methods EXCLUDE "/methods/[a-z]+/gpu(.cpp|/[^/]*)$")
  set(architectures none)
endif()
target_link_libraries(nqueens_methods PUBLIC hwy::hwy)
set_property(SOURCE methods/table.cpp PROPERTY COMPILE_DEFINITIONS NQUEENS_HAS_CUDA=$<BOOL:${NQUEENS_HAS_CUDA}>)

# g++ inlines less in a large translation unit, which would slow these hot loops.
set_property(SOURCE methods/split/cpu/join.cpp methods/split/cpu/search.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# Highway compiles these once for each instruction set. They keep vectors in arrays, which SVE's cannot be, so those
# CPUs use NEON. Highway 1.0 leaves out AVX-512 with popcount unless asked.
set(vector_sources methods/dfs/cpu/search.cpp methods/split/cpu/vector_loops.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
set_property(SOURCE methods/split/cpu/vector_loops.cpp APPEND PROPERTY COMPILE_DEFINITIONS HWY_WANT_AVX3_DL)
# Every 64-bit Arm has NEON, so there is nothing to choose at run time. Highway marks its NEON code `+crypto`, and g++
# inlines that into std::array only if the whole file is so marked. No such instruction is used.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set_property(SOURCE methods/split/cpu/vector_loops.cpp PROPERTY COMPILE_OPTIONS
    -march=armv8-a+crypto -DHWY_COMPILE_ONLY_STATIC)
endif()
# Fully instrumented, the vector loops would take most of the tests' time. They keep their vectors in registers here,
# and are not watched for races, as they only compute on what their instrumented callers hand them.
if(NQUEENS_SANITIZE)
  set_property(SOURCE ${vector_sources} APPEND PROPERTY COMPILE_OPTIONS
    -O2 -fno-sanitize=thread -fno-sanitize-address-use-after-scope)
endif()

nqueens_layer(src/run)
target_link_libraries(nqueens_run PRIVATE OpenSSL::Crypto ${CMAKE_DL_LIBS})
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(run/build_info.cpp PROPERTIES INCLUDE_DIRECTORIES ${generated}
  COMPILE_DEFINITIONS "NQUEENS_VERSION=\"${PROJECT_VERSION}\";NQUEENS_CUDA_ARCHITECTURES=\"${architectures}\"")
set(write_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${generated}/run/commit.hpp
  -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake)
execute_process(COMMAND ${write_commit}) # for clang-tidy, which builds nothing
add_custom_target(nqueens_commit COMMAND ${write_commit} BYPRODUCTS ${generated}/run/commit.hpp VERBATIM)
add_dependencies(nqueens_run nqueens_commit)

nqueens_layer(src/solutions)
nqueens_layer(src/audit)
# A report includes examples/check.cpp. It is built in, so that the command needs no file beside it.
file(READ ../examples/check.cpp check_source)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../examples/check.cpp)
file(CONFIGURE OUTPUT ${generated}/audit/check_source.hpp @ONLY
  CONTENT "inline constexpr const char* kCheckSource = R\"text(@check_source@)text\";\n")
target_include_directories(nqueens_audit SYSTEM PRIVATE ${generated})
nqueens_layer(src/notation)

nqueens_optimise(-O1 kernels run audit notation methods/table.cpp)
nqueens_optimise(-O2 core notation/write_solutions.cpp)
