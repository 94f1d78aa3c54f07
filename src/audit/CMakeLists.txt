nqueens_layer(audit
  SOURCES
    compare.cpp file_checks.cpp findings.cpp foreign_values.cpp method_choice.cpp parts.cpp published.cpp report.cpp report_page.cpp
    saved_run.cpp symmetric.cpp verify.cpp
  USES nqueens_devices nqueens_ledger nqueens_solutions)
nqueens_optimise_lightly(nqueens_audit)
