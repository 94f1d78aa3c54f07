find_package(nlohmann_json REQUIRED)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" cxx_flags)
string(STRIP "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}}" cuda_flags)
string(STRIP "${CMAKE_CUDA_COMPILER_ID} ${CMAKE_CUDA_COMPILER_VERSION}" cuda_compiler)
# The published times are built in, so that the command needs no file beside it.
set(published_file ${PROJECT_SOURCE_DIR}/bench/published_times.tsv)
file(READ ${published_file} published_times)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${published_file})
configure_file(built_in.hpp.in generated/bench/built_in.hpp @ONLY)

nqueens_layer(src/bench)
target_include_directories(nqueens_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(nqueens_bench PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
nqueens_optimise(-O1 bench)
nqueens_optimise(-O0 records.cpp)
