# Each function below makes the CTest test NAME. With LONG it also makes NAME_long (label `long`), for the suites or
# classes whose names start with Long. A test fails if it selects nothing.
# With CUDA a test runs on a GPU where there is one and under gpusim otherwise. With SIMULATED it
# always runs under gpusim, as injected faults need. Both give it the label `cuda`, and leave it out of a build without
# CUDA. ENVIRONMENT adds variables such as GPUSIM_DEVICES=2.

set(NQUEENS_OMIT_TESTS "" CACHE STRING "The names of tests to neither build nor run")

set(gpusim "")
if(NQUEENS_HAS_CUDA AND CUDAToolkit_VERSION_MAJOR EQUAL 13)
  set(gpusim ${PROJECT_SOURCE_DIR}/tools/gpusim/gpusim)
  # Its first use takes a minute, which would upset a test's own time limits.
  add_test(NAME build_gpusim COMMAND ${gpusim} --build)
  set_tests_properties(build_gpusim PROPERTIES FIXTURES_SETUP gpusim)
  add_test(NAME gpusim_long COMMAND ${PROJECT_SOURCE_DIR}/tools/gpusim/selftest/run
    ${PROJECT_BINARY_DIR}/gpusim_selftest)
  set_tests_properties(gpusim_long PROPERTIES FIXTURES_REQUIRED gpusim LABELS long)
  set_property(TEST build_gpusim gpusim_long PROPERTY
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CUDAToolkit_BIN_DIR} CUDA_VISIBLE_DEVICES=unset:)
endif()

# gpusim takes the place of the shared CUDA runtime, so what it runs must not have the static one.
function(nqueens_use_shared_runtime target)
  if(NQUEENS_HAS_CUDA AND CUDAToolkit_VERSION_MAJOR EQUAL 13)
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Shared BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endif()
endfunction()

# The command's own objects, linked once more for gpusim.
set(simulated_command "")
if(gpusim AND TARGET nqueens_command)
  add_executable(nqueens_simulated $<TARGET_OBJECTS:nqueens_command>)
  target_link_libraries(nqueens_simulated PRIVATE $<TARGET_PROPERTY:nqueens_command,LINK_LIBRARIES>)
  set_target_properties(nqueens_simulated PROPERTIES OUTPUT_NAME nqueens LINKER_LANGUAGE CXX)
  nqueens_use_shared_runtime(nqueens_simulated)
  set(simulated_command $<TARGET_FILE:nqueens_simulated>)
endif()

# Reads the caller's test_CUDA, test_SIMULATED and test_ENVIRONMENT.
function(nqueens_add_test name)
  set(launcher "")
  set(labels "")
  set(environment ${test_ENVIRONMENT})
  if(test_CUDA OR test_SIMULATED)
    set(launcher ${PROJECT_SOURCE_DIR}/tests/support/on-gpu)
    set(labels cuda)
  else()
    list(APPEND environment CUDA_VISIBLE_DEVICES=-1) # leaves a GPU to the tests that need it
  endif()
  if(test_SIMULATED)
    list(APPEND launcher --simulated)
  endif()
  add_test(NAME ${name} COMMAND ${launcher} ${ARGN})
  if(name MATCHES "_long$")
    list(APPEND labels long)
  elseif(NQUEENS_SANITIZE)
    set_property(TEST ${name} PROPERTY TIMEOUT 1500)
  else()
    set_property(TEST ${name} PROPERTY TIMEOUT 600)
  endif()
  set_tests_properties(${name} PROPERTIES
    LABELS "${labels}"
    SKIP_RETURN_CODE 77
    FAIL_REGULAR_EXPRESSION "Running 0 tests|Ran 0 tests"
    ENVIRONMENT "RC_PARAMS=seed=1850;GPUSIM=${gpusim};${environment}")
  if(test_CUDA)
    # A GPU in exclusive-process mode takes one process at a time.
    set_property(TEST ${name} PROPERTY RESOURCE_LOCK gpu)
  endif()
  if(gpusim)
    set_tests_properties(${name} PROPERTIES
      FIXTURES_REQUIRED gpusim ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CUDAToolkit_BIN_DIR})
  endif()
endfunction()

# nqueens_test(NAME SOURCES file... USES target... [CUDA | SIMULATED] [LONG] [ENVIRONMENT variable=value...])
# makes the GoogleTest program NAME_test.
function(nqueens_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "CUDA;SIMULATED;LONG" "" "SOURCES;USES;ENVIRONMENT")
  if((test_CUDA OR test_SIMULATED) AND NOT NQUEENS_HAS_CUDA)
    return()
  endif()
  add_executable(${name}_test ${test_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${test_USES} nqueens_test_support)
  # The code under test is optimised in its own layer; optimising the assertions only slows the build.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  nqueens_warnings(${name}_test)
  nqueens_use_shared_runtime(${name}_test)
  if(name IN_LIST NQUEENS_OMIT_TESTS)
    set_property(TARGET ${name}_test PROPERTY EXCLUDE_FROM_ALL ON)
    return()
  endif()
  set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${name}_test>)
  if(test_LONG)
    nqueens_add_test(${name} ${program} --gtest_filter=-Long*)
    nqueens_add_test(${name}_long ${program} --gtest_filter=Long*)
  else()
    nqueens_add_test(${name} ${program})
  endif()
endfunction()

# nqueens_python_test(NAME FILE [CUDA | SIMULATED] [LONG] [ENVIRONMENT variable=value...]) runs a file of unittest classes.
# They can import from tests/support, and find in their environment:
#   NQUEENS            the command; with CUDA or SIMULATED, one that sees a real or simulated GPU as it is started
#   GPUSIM             gpusim's path, empty if it cannot run this build
#   NQUEENS_SIMULATED  the command to start under GPUSIM, empty likewise
function(nqueens_python_test name file)
  cmake_parse_arguments(PARSE_ARGV 2 test "CUDA;SIMULATED;LONG" "" "ENVIRONMENT")
  if(CMAKE_CROSSCOMPILING OR name IN_LIST NQUEENS_OMIT_TESTS
      OR ((test_CUDA OR test_SIMULATED) AND NOT NQUEENS_HAS_CUDA))
    return()
  endif()
  set(command $<TARGET_FILE:nqueens_command>)
  if((test_CUDA OR test_SIMULATED) AND simulated_command)
    set(command ${simulated_command})
  endif()
  list(APPEND test_ENVIRONMENT NQUEENS=${command} NQUEENS_SIMULATED=${simulated_command})
  set(runner ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/tests/support/run_unittest.py
    ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  if(test_LONG)
    nqueens_add_test(${name} ${runner} quick)
    nqueens_add_test(${name}_long ${runner} long)
  else()
    nqueens_add_test(${name} ${runner} all)
  endif()
endfunction()

# nqueens_fuzzer(NAME SOURCES file... USES target... [SEEDS folder]) makes the libFuzzer program NAME_fuzz in a build
# with NQUEENS_FUZZ, as ./dev fuzz makes. Other builds only list its sources, for clang-tidy.
function(nqueens_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "SEEDS" "SOURCES;USES")
  add_executable(${name}_fuzz EXCLUDE_FROM_ALL ${fuzzer_SOURCES})
  target_link_libraries(${name}_fuzz PRIVATE ${fuzzer_USES})
  nqueens_warnings(${name}_fuzz)
  if(NQUEENS_FUZZ)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzz)
    if(fuzzer_SEEDS)
      cmake_path(ABSOLUTE_PATH fuzzer_SEEDS)
    endif()
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus)
    add_test(NAME ${name}_fuzz COMMAND ${name}_fuzz -max_total_time=${NQUEENS_FUZZ} ${name}_corpus ${fuzzer_SEEDS})
    set_property(TEST ${name}_fuzz PROPERTY LABELS fuzz)
  endif()
endfunction()

set(NQUEENS_FUZZ 0 CACHE STRING "Seconds for each fuzzer; more than 0 needs clang")
add_custom_target(fuzzers)
