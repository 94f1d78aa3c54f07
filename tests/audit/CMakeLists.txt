nqueens_test(audit SOURCES foreign_file_test.cpp trust_test.cpp USES nqueens_audit)
nqueens_fuzzer(foreign_file SOURCES foreign_file_fuzz.cpp USES nqueens_audit SEEDS seeds)
