# A project of its own, which finds an installed Coalix:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build && build/example
cmake_minimum_required(VERSION 3.20)
project(coalix_example LANGUAGES CXX)

find_package(coalix REQUIRED)

add_executable(example example.cpp)
target_link_libraries(example PRIVATE coalix::coalix)
