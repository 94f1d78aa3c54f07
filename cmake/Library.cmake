# nqueens::nqueens, the library that users link. It is shared and holds all the layers, so that a user's project needs
# neither CUDA nor any of our dependencies.
include(GNUInstallDirs)

add_library(nqueens SHARED)
# These layers define the public functions.
foreach(layer core run solutions audit notation)
  target_sources(nqueens PRIVATE $<TARGET_OBJECTS:nqueens_${layer}>)
endforeach()
add_library(nqueens::nqueens ALIAS nqueens)
target_link_libraries(nqueens PRIVATE nqueens_notation)
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(nqueens PRIVATE LINKER:--exclude-libs,ALL LINKER:--version-script=${exports})
set_property(TARGET nqueens PROPERTY LINK_DEPENDS ${exports})
target_compile_features(nqueens PUBLIC cxx_std_20)
target_include_directories(nqueens PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Raise the SOVERSION when an exported symbol goes or a public struct gains a field, as docs/library.md promises.
set_target_properties(nqueens PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 3)

install(TARGETS nqueens EXPORT nqueens)
