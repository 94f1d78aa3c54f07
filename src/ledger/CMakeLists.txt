find_package(OpenSSL REQUIRED COMPONENTS Crypto)

nqueens_layer(ledger
  SOURCES export.cpp folder.cpp format.cpp job_name.cpp ledger.cpp sha256.cpp summary.cpp trust.cpp writer.cpp
  USES nqueens_schedule)
target_link_libraries(nqueens_ledger PRIVATE OpenSSL::Crypto ${CMAKE_DL_LIBS})
nqueens_optimise_lightly(nqueens_ledger)
