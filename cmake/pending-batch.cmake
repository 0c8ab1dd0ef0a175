# Sources that have yet to move into their folders' lists.
target_sources(
  coalix_solver PRIVATE solver/batch/end_to_end.cpp solver/batch/team.cpp solver/cpu/batch.cpp
                        solver/cpu/batch_kernel.cpp solver/plan/batch.cpp solver/plan/cover.cpp)
if(coalix_has_cuda)
  target_sources(coalix_solver PRIVATE solver/cuda/batch.cpp solver/cuda/batch_kernel.cu)
else()
  target_sources(coalix_solver PRIVATE solver/cuda/batch_absent.cpp)
endif()
target_sources(coalix_cli PRIVATE cli/batch.cpp)
if(COALIX_TESTS)
  target_sources(coalix_tests PRIVATE tests/batch_cli_test.cpp tests/batch_test.cpp
                                      tests/cover_test.cpp tests/support/batches.cpp)
  if(coalix_has_cuda)
    target_sources(coalix_tests PRIVATE tests/gpu_batch_test.cpp)
  endif()
endif()
if(COALIX_BENCHMARKS)
  target_sources(coalix_benchmarks PRIVATE bench/google/cpu_batch_benchmarks.cpp)
  if(coalix_has_cuda)
    target_sources(coalix_benchmarks PRIVATE bench/google/gpu_batch_benchmarks.cu)
  endif()
endif()
