add_library(
  coalix_bench OBJECT
  race/charts.cpp
  race/cpu_ceiling.cpp
  race/figures.cpp
  race/hardware.cpp
  race/line_chart.cpp
  race/page.cpp
  race/race.cpp
  race/report.cpp
  race/svg.cpp
  race/warp.cpp)
target_include_directories(coalix_bench PUBLIC include .)
target_link_libraries(coalix_bench PUBLIC coalix_generators)
coalix_compile_by_folder(coalix_bench)
set(compilers "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(coalix_has_cuda)
  target_sources(coalix_bench PRIVATE race/gpu_ceiling.cu)
  string(APPEND compilers " and nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
else()
  target_sources(coalix_bench PRIVATE race/gpu_absent.cpp)
endif()
target_compile_definitions(coalix_bench PRIVATE COALIX_COMPILERS="${compilers}")

# All of the library with nothing hidden, for this project's own programs.
add_library(coalix_internals STATIC ${coalix_solver_objects}
                                    $<TARGET_OBJECTS:coalix_generators>)
target_link_libraries(coalix_internals PUBLIC coalix_bench coalix_cuda)
set_target_properties(coalix_internals PROPERTIES LINKER_LANGUAGE CXX)

if(COALIX_BENCHMARKS)
  find_package(benchmark 1.9.5 REQUIRED)
  add_executable(
    coalix_benchmarks
    google/cpu_auction_benchmarks.cpp
    google/cpu_batch_benchmarks.cpp
    google/cpu_benchmarks.cpp
    google/cpu_look_up_benchmarks.cpp
    google/cpu_prune_benchmarks.cpp
    google/forms_benchmarks.cpp
    google/measure.cpp
    google/read_benchmarks.cpp
    google/rules_benchmarks.cpp)
  target_link_libraries(coalix_benchmarks PRIVATE coalix_internals benchmark::benchmark_main highs::highs)
  set_target_properties(coalix_benchmarks PROPERTIES OUTPUT_NAME coalix-benchmarks)
  if(coalix_has_cuda)
    target_sources(
      coalix_benchmarks PRIVATE
      google/gpu_auction_benchmarks.cpp
      google/gpu_batch_benchmarks.cu
      google/gpu_benchmarks.cpp
      google/gpu_look_up_benchmarks.cu
      google/gpu_prune_benchmarks.cpp)
    target_link_libraries(coalix_benchmarks PRIVATE CUDA::cudart_static)
  endif()
  coalix_compile_by_folder(coalix_benchmarks)
endif()
