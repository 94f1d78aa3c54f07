find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

include(${PROJECT_SOURCE_DIR}/cmake/Tests.cmake)

add_library(nqueens_test_support STATIC support/reference.cpp)
target_include_directories(nqueens_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(nqueens_test_support PRIVATE NQUEENS_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(nqueens_test_support PUBLIC nqueens_core GTest::gtest_main rapidcheck)

foreach(subject core methods kernels run solutions audit notation api bench cli docs examples dev kit)
  add_subdirectory(${subject})
endforeach()
