# The component `kit`: all that a machine with a GPU needs besides its driver. ./dev gpu-kit packs it.
add_executable(microbenchmarks ${PROJECT_SOURCE_DIR}/tools/gpusim/microbenchmarks.cu)
nqueens_warnings(microbenchmarks)
nqueens_use_shared_runtime(microbenchmarks)

set(programs nqueens_simulated kernel_sample microbenchmarks)
set(tests baseline_cuda_test gpu_check_test dfs_cuda_test kernels_test split_cuda_test)
set(in_kit COMPONENT kit EXCLUDE_FROM_ALL)

add_custom_target(kit DEPENDS ${programs} ${tests})
set_target_properties(${programs} ${tests} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")

install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET kit_libraries RUNTIME DESTINATION bin ${in_kit})
install(TARGETS ${tests} RUNTIME_DEPENDENCY_SET kit_libraries RUNTIME DESTINATION tests ${in_kit})
install(RUNTIME_DEPENDENCY_SET kit_libraries PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
  LIBRARY DESTINATION lib ${in_kit})
# Conda's compiler puts its own folder first in the search path, and INSTALL_RPATH leaves that in place. Its libraries
# name folders beside their own.
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(GLOB files "${prefix}/bin/*" "${prefix}/tests/*" "${prefix}/lib/*")
  foreach(file IN LISTS files)
    if(file MATCHES "/lib/[^/]*$")
      file(RPATH_REMOVE FILE "${file}")
    else()
      file(RPATH_SET FILE "${file}" NEW_RPATH "$ORIGIN/../lib")
    endif()
  endforeach()]] ${in_kit})

file(GLOB known_values ${PROJECT_SOURCE_DIR}/tests/data/*.tsv)
install(FILES ${known_values} ${PROJECT_SOURCE_DIR}/bench/simulated_times.tsv DESTINATION data ${in_kit})
install(FILES README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . ${in_kit})
install(PROGRAMS check DESTINATION . ${in_kit})
