cmake_minimum_required(VERSION 3.22)
project(nqueens VERSION 1.1.0 DESCRIPTION "Counts N-Queens solutions on NVIDIA GPUs and CPUs" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  option(BUILD_TESTING "Build the tests" ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # A project that names no build type still wants a fast counter.
  add_compile_options($<$<CONFIG:>:-O3>)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Reading headers takes most of the build, so a target's files are compiled as one.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(cmake/Cuda.cmake)
include(cmake/Layers.cmake)
include(cmake/Sanitizers.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Keeps fmt::format in <fmt/core.h>, which in older versions compiles much sooner than <fmt/format.h>.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

add_subdirectory(src)
include(cmake/Library.cmake)

# A project that fetches this one gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(src/bench)
add_subdirectory(src/cli)
include(cmake/Package.cmake)

option(NQUEENS_PYTHON "Build the Python extension, as pip does" OFF)
if(NQUEENS_PYTHON)
  add_subdirectory(python)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
  if(TARGET nqueens_simulated)
    add_subdirectory(kit)
  endif()
endif()
