# What `cmake --install` adds to the library, and CPack's .deb and .tar.gz.
include(CMakePackageConfigHelpers)

install(TARGETS nqueens_command)
install(DIRECTORY include/nqueens TYPE INCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(PROGRAMS examples/collect examples/slurm/shards.sbatch DESTINATION ${CMAKE_INSTALL_DATADIR}/nqueens)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nqueens)
install(EXPORT nqueens NAMESPACE nqueens:: FILE nqueensConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(nqueensConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/nqueensConfigVersion.cmake DESTINATION ${config_folder})

# Conda's compiler writes its own folder into the search path for libraries. An installation on this machine needs that,
# but a package must not look there on another.
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_BINARY_DIR}/RemoveSearchPaths.cmake)
file(WRITE ${CPACK_PRE_BUILD_SCRIPTS} [[
  file(GLOB_RECURSE files "${CPACK_TEMPORARY_DIRECTORY}/*")
  list(FILTER files INCLUDE REGEX "/(bin/nqueens|libnqueens[.]so[.0-9]*)$")
  foreach(file IN LISTS files)
    file(RPATH_REMOVE FILE "${file}")
  endforeach()]])

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "The nqueens authors")
set(CPACK_PACKAGE_CONTACT "The nqueens authors")
set(CPACK_PACKAGE_DESCRIPTION
  "A command and a C++ library for record counts, boards with given queens or\nblocked squares, and benchmarks. A GPU is optional.")
set(CPACK_PACKAGE_FILE_NAME nqueens-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
