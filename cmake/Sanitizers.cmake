# Instruments the host code for ./dev sanitize. The flags favour a quick build, except where the searches need speed.
set(NQUEENS_SANITIZE "" CACHE STRING "The value of -fsanitize, such as address,undefined or thread")
if(NOT NQUEENS_SANITIZE)
  return()
endif()

string(JOIN $<SEMICOLON> searches nqueens_methods nqueens_solutions)
set(is_search $<IN_LIST:$<TARGET_PROPERTY:NAME>,${searches}>)
foreach(option
    -fsanitize=${NQUEENS_SANITIZE} -fno-sanitize-recover=all -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS
    -w # instrumented code draws false warnings
    $<IF:${is_search},-O1,-Og>
    $<$<NOT:${is_search}>:--param=asan-instrumentation-with-call-threshold=0>)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:${option}>)
endforeach()
add_link_options(-fsanitize=${NQUEENS_SANITIZE})
