find_package(Catch2 3.4 REQUIRED)
include(Catch)

add_executable(
  coalix_tests
  cli/auction_cli_test.cpp
  cli/batch_cli_test.cpp
  cli/bench_test.cpp
  cli/checkpoint_cli_test.cpp
  cli/cli_test.cpp
  cli/formats_test.cpp
  cli/mends_test.cpp
  cli/output_test.cpp
  cli/rules_cli_test.cpp
  cli/sell_cli_test.cpp
  cli/start_cli_test.cpp
  files/auction_files_test.cpp
  files/csv_test.cpp
  files/list_files_test.cpp
  files/pair_files_test.cpp
  files/readers_test.cpp
  files/unit_files_test.cpp
  files/vector_files_test.cpp
  files/workbook_test.cpp
  kernels/chain_test.cpp
  kernels/indexing_test.cpp
  kernels/kernels_test.cpp
  kernels/layouts_test.cpp
  kernels/machine_test.cpp
  kernels/pricing_test.cpp
  kernels/prune_test.cpp
  kernels/tree_test.cpp
  kernels/unstored_test.cpp
  solve/auction_generators_test.cpp
  solve/auction_test.cpp
  solve/batch_test.cpp
  solve/checkpoint_test.cpp
  solve/cover_test.cpp
  solve/decimals_test.cpp
  solve/evolve_test.cpp
  solve/exactness_test.cpp
  solve/gap_test.cpp
  solve/generators_test.cpp
  solve/library_test.cpp
  solve/lists_test.cpp
  solve/markets_test.cpp
  solve/payoffs_test.cpp
  solve/presolve_test.cpp
  solve/ranks_test.cpp
  solve/rules_test.cpp
  solve/selling_test.cpp
  solve/set_problem_test.cpp
  solve/sharing_test.cpp
  solve/start_test.cpp
  solve/wide_test.cpp
  support/auctions.cpp
  support/batches.cpp
  support/files.cpp
  support/games.cpp
  support/lists.cpp
  support/long_runs.cpp
  support/set_problems.cpp
  verify/verify_auction_test.cpp
  verify/verify_money_test.cpp
  verify/verify_rules_test.cpp
  verify/verify_test.cpp)
target_include_directories(coalix_tests PRIVATE .)
target_link_libraries(coalix_tests PRIVATE coalix_internals coalix_readers Catch2::Catch2WithMain)
set_target_properties(coalix_tests PROPERTIES OUTPUT_NAME coalix-tests)
add_dependencies(coalix_tests coalix_cli)
if(coalix_has_cuda)
  target_sources(coalix_tests PRIVATE kernels/gpu_batch_test.cpp kernels/gpu_layout_test.cu
                                      kernels/gpu_memory_test.cpp)
  target_link_libraries(coalix_tests PRIVATE CUDA::cudart_static)
endif()
target_compile_definitions(coalix_tests PRIVATE COALIX_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
if(TARGET coalix_mpi)
  target_sources(coalix_tests PRIVATE cli/mpi_test.cpp)
  target_compile_definitions(coalix_tests PRIVATE COALIX_MPIEXEC="${MPIEXEC_EXECUTABLE}")
  add_dependencies(coalix_tests coalix_mpi)
endif()
if(COALIX_SANITIZE)
  target_compile_definitions(coalix_tests PRIVATE COALIX_SANITIZE)
  target_compile_options(coalix_tests PRIVATE -fno-sanitize=alignment,pointer-overflow) # slow to compile
else()
  target_compile_options(coalix_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>) # compiles in half the time
endif()
coalix_compile_by_folder(coalix_tests)
coalix_bundle(coalix_tests)
catch_discover_tests(coalix_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

function(add_example_test name expected command file)
  add_test(NAME "The example of ${name}"
           COMMAND coalix_cli ${command} ${PROJECT_SOURCE_DIR}/examples/${file} ${ARGN})
  set_tests_properties("The example of ${name}" PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_example_test("a valuation file gives its optimum" "optimal partition, with value 820:"
                 solve bakeries.csv)
add_example_test("teams gives its optimum" "optimal partition, with value 91:"
                 solve teams.csv --format matrix --min-size 3 --max-size 4)
add_example_test("deliveries gives its optimum and shares"
                 "optimal partition, with cost 192:.*26  Bakery.*38  Bookshop.*22  Toyshop"
                 solve deliveries.csv --value-column cost --minimize --payoffs shapley)
add_example_test("communities gives its optimum" "optimal partition, with value 0.50692520775"
                 solve communities.edges --modularity)
add_example_test("stalls gives its winners and payments" "with value 205:.*VCG payments is 140"
                 auction stalls.csv --payments vcg)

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
