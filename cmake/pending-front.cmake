# Sources that have yet to move into their folders' lists.
target_sources(coalix_generators PRIVATE generators/auctions.cpp)
target_sources(
  coalix_solver
  PRIVATE solver/io/bid_columns.cpp solver/io/bid_csv.cpp solver/io/book_draft.cpp solver/io/cats.cpp
          solver/io/csv_sample.cpp solver/io/read_auction.cpp solver/io/sats.cpp)
target_sources(coalix_solver PRIVATE solver/reference/award.cpp solver/reference/sale.cpp
                                     solver/reference/verify_auction.cpp)
target_sources(coalix_cli PRIVATE cli/auction.cpp cli/auction_outcome.cpp)
if(COALIX_TESTS)
  target_sources(coalix_tests PRIVATE tests/auction_cli_test.cpp tests/auction_files_test.cpp
                                      tests/auction_generators_test.cpp tests/verify_auction_test.cpp)
  add_test(NAME "The example of stalls gives its winners and payments"
           COMMAND coalix_cli auction ${PROJECT_SOURCE_DIR}/examples/stalls.csv --payments vcg)
  set_tests_properties("The example of stalls gives its winners and payments"
                       PROPERTIES PASS_REGULAR_EXPRESSION "with value 205:.*VCG payments is 140")
endif()
