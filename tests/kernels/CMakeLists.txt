nqueens_test(kernels SOURCES runtime_test.cpp USES nqueens_kernels CUDA)

nqueens_test(baseline_cuda SOURCES baseline_test.cpp ../methods/baseline_suite.cpp USES nqueens_kernels nqueens_oracle CUDA)

nqueens_test(dfs_cuda SOURCES dfs_test.cpp USES nqueens_kernels nqueens_dfs_suite CUDA LONG)

nqueens_test(split_cuda SOURCES split_test.cpp USES nqueens_kernels nqueens_split_checks CUDA LONG)
# CI runs this one of its long tests, which takes gpusim two minutes.
if(TARGET split_cuda_test)
  set(test_CUDA ON)
  nqueens_add_test(large_ring_long $<TARGET_FILE:split_cuda_test> --gtest_filter=LongRing*)
endif()

nqueens_test(split_sharing SOURCES split_sharing_test.cpp USES nqueens_kernels)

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

nqueens_test(simulated_cards SOURCES simulated_cards_test.cpp USES nqueens_kernels SIMULATED)
if(TARGET simulated_cards_test)
  target_compile_definitions(simulated_cards_test PRIVATE
    NQUEENS_HAS_CODE_FOR_75=$<IN_LIST:75,$<TARGET_PROPERTY:nqueens_kernels,CUDA_ARCHITECTURES>>)
endif()
