find_package(benchmark REQUIRED)

add_custom_target(benchmarks)

# nqueens_benchmark(NAME SOURCES file... USES target...) makes the Google Benchmark program NAME_benchmark, which has
# the library's main(). The target `benchmarks` builds them all.
function(nqueens_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 benchmark "" "" "SOURCES;USES")
  add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${benchmark_SOURCES})
  target_link_libraries(${name}_benchmark PRIVATE ${benchmark_USES} benchmark::benchmark_main)
  nqueens_warnings(${name}_benchmark)
  add_dependencies(benchmarks ${name}_benchmark)
endfunction()

nqueens_benchmark(ledger SOURCES ledger_benchmark.cpp USES nqueens_run)
target_include_directories(ledger_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
nqueens_benchmark(dfs SOURCES dfs_benchmark.cpp USES nqueens_methods)

if(NQUEENS_HAS_CUDA)
  add_executable(kernel_sample kernel_sample.cpp split_sample.cpp task_nodes.cpp)
  target_link_libraries(kernel_sample PRIVATE nqueens_run)
  nqueens_warnings(kernel_sample)
  nqueens_use_shared_runtime(kernel_sample)
endif()

if(TARGET device_model)
  add_executable(device_load device_load.cpp)
  target_link_libraries(device_load PRIVATE device_model)
  nqueens_warnings(device_load)
  nqueens_use_shared_runtime(device_load)
endif()

nqueens_benchmark(split SOURCES split_benchmark.cpp USES nqueens_methods nqueens_test_support)
