nqueens_test(run SOURCES choice_test.cpp ledger_test.cpp projection_test.cpp published_test.cpp scheduler_test.cpp
  tuning_test.cpp USES nqueens_run LONG)
nqueens_test(gpu_check SOURCES gpu_check_test.cpp USES nqueens_run CUDA)
nqueens_fuzzer(ledger SOURCES ledger_fuzz.cpp USES nqueens_run SEEDS ../data/ledger-v1)
