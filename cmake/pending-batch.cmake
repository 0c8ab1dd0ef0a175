# Sources that have yet to move into their folders' lists.
target_sources(coalix_solver PRIVATE solver/plan/cover.cpp)
if(COALIX_TESTS)
  target_sources(coalix_tests PRIVATE tests/cover_test.cpp)
endif()
