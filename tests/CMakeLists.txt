find_package(Catch2 3.4 REQUIRED)
include(Catch)

add_executable(
  coalix_tests
  bench_test.cpp
  cli_test.cpp
  csv_test.cpp
  exactness_test.cpp
  generators_test.cpp
  indexing_test.cpp
  kernels_test.cpp
  layouts_test.cpp
  library_test.cpp
  lists_test.cpp
  pair_files_test.cpp
  prune_test.cpp
  payoffs_test.cpp
  rules_test.cpp
  sift_test.cpp
  unstored_test.cpp
  vector_files_test.cpp
  verify_test.cpp
  support/files.cpp
  support/games.cpp)
target_include_directories(coalix_tests PRIVATE .)
target_link_libraries(coalix_tests PRIVATE coalix_internals Catch2::Catch2WithMain)
set_target_properties(coalix_tests PROPERTIES OUTPUT_NAME coalix-tests)
add_dependencies(coalix_tests coalix_cli)
if(coalix_has_cuda)
  target_sources(coalix_tests PRIVATE gpu_layout_test.cu gpu_memory_test.cpp)
endif()
if(NOT COALIX_SANITIZE)
  target_compile_options(coalix_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>) # compiles in half the time
endif()
coalix_bundle(coalix_tests)
catch_discover_tests(coalix_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600
                     ENVIRONMENT OMP_WAIT_POLICY=passive) # tests run side by side

add_test(NAME "The example of a valuation file gives its optimum"
         COMMAND coalix_cli solve ${PROJECT_SOURCE_DIR}/examples/bakeries.csv)
set_tests_properties("The example of a valuation file gives its optimum"
                     PROPERTIES PASS_REGULAR_EXPRESSION "optimal partition, with value 820:")

function(add_consumer_test name compiler cuda_compiler)
  add_test(
    NAME "An installed Coalix serves projects built with ${name}"
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DEXAMPLES=${PROJECT_SOURCE_DIR}/examples
            -DCOMPILER=${compiler} -DCUDA_COMPILER=${cuda_compiler}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer_test.cmake)
  set_tests_properties("An installed Coalix serves projects built with ${name}"
                       PROPERTIES RESOURCE_LOCK install SKIP_REGULAR_EXPRESSION "Skipped:")
endfunction()

if(NOT COALIX_SANITIZE)
  add_consumer_test("the same compilers" ${CMAKE_CXX_COMPILER} "${CMAKE_CUDA_COMPILER}")
  add_consumer_test("the system's compiler" /usr/bin/c++ "")
endif()
