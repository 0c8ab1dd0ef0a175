cmake_minimum_required(VERSION 3.25)
project(
  coalix
  VERSION 0.3.0
  DESCRIPTION "An exact solver for coalition structure generation and combinatorial auctions"
  LANGUAGES CXX)

set(COALIX_CUDA AUTO CACHE STRING "Build for GPUs: ON, OFF, or AUTO to do so if there is a toolkit")
set(COALIX_GPUS ALL CACHE STRING "Compile for ALL kinds of GPU, or for the LOCAL ones")
set(COALIX_PYTHON AUTO CACHE STRING "Build the Python package: ON, OFF, or AUTO to do so if there is nanobind")
set(COALIX_MPI AUTO CACHE STRING "Build coalix-mpi: ON, OFF, or AUTO to do so if there is an MPI")
option(COALIX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(COALIX_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(COALIX_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(COALIX_FUZZ "Build a libFuzzer program for each reader; needs Clang" OFF)

include(GNUInstallDirs)
include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)

# Each folder is a target that sees only the headers of those before it.
add_subdirectory(layouts)
add_subdirectory(solver)
add_subdirectory(generators)
add_subdirectory(bench)
add_subdirectory(cli)
include(cmake/package.cmake)

if(COALIX_TESTS OR COALIX_FUZZ)
  add_subdirectory(fuzz)
endif()
if(COALIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(COALIX_PYTHON)
  add_subdirectory(python)
endif()
