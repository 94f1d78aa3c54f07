# Enables CUDA where there is a compiler, and sets NQUEENS_HAS_CUDA.
option(NQUEENS_CUDA "Build the CUDA engines if nvcc is found" ON)

# Machine code for every GPU from compute capability 7.0 up that nvcc knows. PTX goes with the newest, for GPUs yet
# to come, and with the oldest and 9.0, for gpusim.
function(nqueens_every_architecture result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE codes COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" architectures "${codes}")
  list(FILTER architectures EXCLUDE REGEX "^[1-6].$")
  list(REMOVE_DUPLICATES architectures)
  list(SORT architectures COMPARE NATURAL)
  list(GET architectures 0 oldest)
  list(GET architectures -1 newest)
  list(TRANSFORM architectures APPEND -real)
  list(TRANSFORM architectures REPLACE "^(${oldest}|90|${newest})-real$" "\\1")
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

function(nqueens_explain_cpu_build cause)
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE cards ERROR_QUIET)
  if(cards MATCHES "^GPU [0-9]+: ([^(\n]+)")
    message(WARNING
      " ************************************************************************\n"
      " THIS BUILD WILL NOT USE YOUR GPU: ${CMAKE_MATCH_1}\n"
      " ${cause}, so only the CPU engines are built. Install\n"
      " CUDA 12 or 13 and put its nvcc on PATH, or use environment.yml. Then\n"
      " configure again. -DNQUEENS_CUDA=OFF silences this warning.\n"
      " ************************************************************************")
  else()
    message(STATUS "${cause}: building for the CPU alone")
  endif()
endfunction()

set(NQUEENS_HAS_CUDA OFF)
if(NQUEENS_CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    # A failed search is cached, and would hide a toolkit that was installed since.
    unset(CMAKE_CUDA_COMPILER CACHE)
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    nqueens_explain_cpu_build("No working nvcc was found")
  else()
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
    if(nvcc_version MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
      nqueens_explain_cpu_build("The nvcc of CUDA ${CMAKE_MATCH_1} is too old")
      unset(CMAKE_CUDA_COMPILER CACHE)
    else()
      set(NQUEENS_HAS_CUDA ON)
    endif()
  endif()
endif()

if(NQUEENS_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    nqueens_every_architecture(architectures)
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to build for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  # CMake before 3.25.2 does not know this flag, and falls back to C++17 in silence.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  message(STATUS "CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
endif()
