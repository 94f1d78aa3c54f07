function(nqueens_warnings target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>)
endfunction()

# nqueens_layer(FOLDER [EXCLUDE regex | ONLY regex]) makes the static library nqueens_NAME from the sources in that
# folder. A layer may use only those that were declared before it. It links no others, and the build fails if it
# includes their headers.
function(nqueens_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "EXCLUDE;ONLY" "")
  cmake_path(GET folder FILENAME name)
  set(folder ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  if(layer_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${layer_EXCLUDE}")
  elseif(layer_ONLY)
    list(FILTER sources INCLUDE REGEX "${layer_ONLY}")
  endif()
  get_property(earlier GLOBAL PROPERTY NQUEENS_LAYERS)
  set_property(GLOBAL APPEND PROPERTY NQUEENS_LAYERS ${name})
  set(allowed nqueens ${earlier} ${name})

  add_library(nqueens_${name} STATIC ${sources})
  # Each kernel stays a module of its own, so that no other can change its code.
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_property(SOURCE ${sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  list(TRANSFORM earlier PREPEND nqueens_ OUTPUT_VARIABLE libraries)
  target_link_libraries(nqueens_${name} PUBLIC ${libraries} Threads::Threads fmt::fmt)
  target_include_directories(nqueens_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  add_custom_target(nqueens_${name}_includes VERBATIM COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder}
    "-DALLOWED=${allowed}" -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_dependencies(nqueens_${name} nqueens_${name}_includes)

  # Without this, position-independent code may not inline a function that has external linkage.
  target_compile_options(nqueens_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  # Only the headers of include/nqueens make their declarations visible outside the shared library.
  set_target_properties(nqueens_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  nqueens_warnings(nqueens_${name})
endfunction()

# nqueens_optimise(LEVEL NAME...) is for layers or source files with no hot loop, where -O3 would only slow the build.
function(nqueens_optimise level)
  if(NQUEENS_SANITIZE)
    return()
  endif()
  set(option $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:${level}>)
  foreach(name ${ARGN})
    if(TARGET nqueens_${name})
      target_compile_options(nqueens_${name} PRIVATE ${option})
    else()
      set_property(SOURCE ${name} APPEND PROPERTY COMPILE_OPTIONS ${option})
    endif()
  endforeach()
endfunction()
