find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

nqueens_layer(src/cli EXCLUDE "/(main|manual).cpp$")
target_link_libraries(nqueens_cli PUBLIC CLI11::CLI11 nlohmann_json::nlohmann_json)
# Only the streaming of solutions and triples is worth the time that optimising takes.
nqueens_optimise(-O0 cli)
nqueens_optimise(-O2 boards.cpp console.cpp)

add_executable(nqueens_command main.cpp)
target_link_libraries(nqueens_command PRIVATE nqueens_cli)
set_target_properties(nqueens_command PROPERTIES OUTPUT_NAME nqueens RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
nqueens_warnings(nqueens_command)

# The manual's program runs during the build, which a cross-compiler needs an emulator for.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

add_executable(nqueens_write_manual manual.cpp)
target_link_libraries(nqueens_write_manual PRIVATE nqueens_cli)
target_compile_options(nqueens_write_manual PRIVATE -O0)
nqueens_warnings(nqueens_write_manual)

set(files nqueens.1 nqueens.bash _nqueens nqueens.fish)
add_custom_command(OUTPUT ${files} COMMAND nqueens_write_manual DEPENDS nqueens_write_manual)
add_custom_target(nqueens_manual ALL DEPENDS ${files})

set(here ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${here}/nqueens.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/nqueens.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME nqueens)
install(FILES ${here}/nqueens.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Under /usr, Debian's zsh has a folder of its own. The prefix is known only when installing.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()]])
install(FILES ${here}/_nqueens DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder})
