nqueens_layer(devices SOURCES assignment.cpp build.cpp choice.cpp gpu_forecast.cpp tuning.cpp workers.cpp
  USES nqueens_method_table)
nqueens_optimise_lightly(nqueens_devices)

set(architectures none)
if(NQUEENS_HAS_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
endif()
set_property(SOURCE build.cpp PROPERTY COMPILE_DEFINITIONS
  NQUEENS_VERSION="${PROJECT_VERSION}" NQUEENS_CUDA_ARCHITECTURES="${architectures}")

set(write_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${CMAKE_CURRENT_BINARY_DIR}/commit.hpp
  -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake)
execute_process(COMMAND ${write_commit}) # for clang-tidy, which builds nothing
add_custom_target(nqueens_commit COMMAND ${write_commit} BYPRODUCTS commit.hpp COMMENT "Reading the commit" VERBATIM)
add_dependencies(nqueens_devices nqueens_commit)
set_property(SOURCE build.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
