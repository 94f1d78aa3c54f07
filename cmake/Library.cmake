# nqueens::nqueens, the library that users link. It is shared and holds all the layers, so that a user's project needs
# neither CUDA nor any of our dependencies. The layer `api` defines the public functions, `board` defines Board,
# and `base` defines Count.
include(GNUInstallDirs)

add_library(nqueens SHARED $<TARGET_OBJECTS:nqueens_api> $<TARGET_OBJECTS:nqueens_board> $<TARGET_OBJECTS:nqueens_base>)
add_library(nqueens::nqueens ALIAS nqueens)
target_link_libraries(nqueens PRIVATE nqueens_api)
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(nqueens PRIVATE LINKER:--exclude-libs,ALL LINKER:--version-script=${exports})
set_property(TARGET nqueens PROPERTY LINK_DEPENDS ${exports})
target_compile_features(nqueens PUBLIC cxx_std_20)
target_include_directories(nqueens PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# docs/library.md says when the SOVERSION rises.
set_target_properties(nqueens PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 3)

install(TARGETS nqueens EXPORT nqueens)
