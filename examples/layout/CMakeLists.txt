# A project of its own, which adds a layout to an installed Coalix:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build && build/race
cmake_minimum_required(VERSION 3.25)
project(coalix_layout_example LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release) # the layout's kernels are compiled here, so this decides their speed
endif()

find_package(coalix REQUIRED)

# If nvcc compiles the file that calls make_runner, the layout runs on the GPU too.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES "75;90" CACHE STRING "GPUs to build for")
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
  set_source_files_properties(race.cpp PROPERTIES LANGUAGE CUDA)
endif()

add_executable(race race.cpp)
target_link_libraries(race PRIVATE coalix::coalix)
