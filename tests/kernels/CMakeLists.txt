nqueens_test(kernels SOURCES runtime_test.cpp USES nqueens_methods CUDA)

nqueens_test(baseline_cuda SOURCES baseline_test.cpp ../methods/baseline_suite.cpp USES nqueens_methods nqueens_oracle CUDA)

nqueens_test(dfs_cuda SOURCES dfs_test.cpp USES nqueens_methods nqueens_dfs_suite CUDA LONG)

nqueens_test(split_cuda SOURCES split_test.cpp USES nqueens_methods nqueens_split_checks CUDA LONG)
# CI runs this one of its long tests, which takes gpusim two minutes.
if(TARGET split_cuda_test)
  set(test_CUDA ON)
  nqueens_add_test(large_ring_long $<TARGET_FILE:split_cuda_test> --gtest_filter=LongRing*)
endif()

if(NQUEENS_HAS_CUDA)
  nqueens_test(split_sharing SOURCES split_sharing_test.cpp USES nqueens_methods)
endif()

nqueens_python_test(launches launches_test.py SIMULATED)

if(gpusim AND NOT NQUEENS_SANITIZE)
  find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(NVTX_INCLUDE_DIR)
    add_library(nvtx_listener MODULE nvtx_listener.cpp)
    target_include_directories(nvtx_listener SYSTEM PRIVATE ${NVTX_INCLUDE_DIR})
    nqueens_python_test(profiler profiler_test.py SIMULATED ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:nvtx_listener>)
  endif()
endif()

option(NQUEENS_TIMED_TESTS "Test machine code, which needs nvdisasm and code for 80, 89, 90 and 120" OFF)
if(NQUEENS_TIMED_TESTS)
  nqueens_python_test(machine_code machine_code_test.py SIMULATED)
endif()

if(gpusim)
  # Its functions replace those of the shared CUDA runtime, and the pipeline's naps.
  add_library(device_model OBJECT ../../bench/device_model.cpp ../../bench/task_nodes.cpp)
  target_link_libraries(device_model PUBLIC nqueens_run)
  target_link_options(device_model INTERFACE LINKER:--wrap=nanosleep)
  set_target_properties(device_model PROPERTIES UNITY_BUILD OFF)
  nqueens_warnings(device_model)
  nqueens_test(rtx5090_model SOURCES device_model_test.cpp USES device_model SIMULATED
    ENVIRONMENT GPUSIM_CC=12.0 GPUSIM_SMS=170)
  if(NOT rtx5090_model IN_LIST NQUEENS_OMIT_TESTS)
    set(test_SIMULATED ON)
    set(test_ENVIRONMENT GPUSIM_CC=9.0 GPUSIM_SMS=132)
    nqueens_add_test(h100_model $<TARGET_FILE:rtx5090_model_test>)
    unset(test_ENVIRONMENT)
  endif()
endif()

nqueens_python_test(mutation mutation_test.py SIMULATED)

nqueens_test(simulated_gpus SOURCES simulated_gpus_test.cpp USES nqueens_methods nqueens_split_checks SIMULATED)
if(TARGET simulated_gpus_test)
  target_compile_definitions(simulated_gpus_test PRIVATE
    NQUEENS_HAS_CODE_FOR_75=$<IN_LIST:75,$<TARGET_PROPERTY:nqueens_kernels,CUDA_ARCHITECTURES>>)
endif()
