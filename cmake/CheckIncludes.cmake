# cmake -DFOLDER=FOLDER -DALLOWED=LIST -P CheckIncludes.cmake
# Fails if a file in the folder includes one of our headers from a layer that is not in the list.
file(GLOB_RECURSE files ${FOLDER}/*.cpp ${FOLDER}/*.hpp ${FOLDER}/*.cu ${FOLDER}/*.cuh)
list(JOIN ALLOWED "|" allowed)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^#include \"")
  list(FILTER lines EXCLUDE REGEX "^#include \"(${allowed})/[^.]")
  if(lines)
    message(SEND_ERROR "${file} may use only the layers ${allowed}, but has ${lines}")
  endif()
endforeach()
