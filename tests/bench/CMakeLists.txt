nqueens_test(bench SOURCES meter_test.cpp report_test.cpp study_test.cpp USES nqueens_bench)
nqueens_python_test(bench_command bench_command_test.py)
nqueens_python_test(bench_saved bench_saved_test.py)
nqueens_python_test(bench_gpus bench_gpus_test.py SIMULATED ENVIRONMENT GPUSIM_DEVICES=2)
