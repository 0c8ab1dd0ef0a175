add_library(
  coalix_commands OBJECT
  arguments.cpp
  auction.cpp
  auction_outcome.cpp
  batch.cpp
  bench.cpp
  generate.cpp
  info.cpp
  load.cpp
  outcome.cpp
  output.cpp
  program.cpp
  sell.cpp
  sell_outcome.cpp
  solve.cpp
  terminal.cpp
  verify.cpp)
target_include_directories(coalix_commands PUBLIC .)
target_link_libraries(coalix_commands PUBLIC coalix_internals PRIVATE CLI11::CLI11)
coalix_compile_by_folder(coalix_commands)

add_executable(coalix_cli main.cpp)
target_link_libraries(coalix_cli PRIVATE coalix_commands)
set_target_properties(coalix_cli PROPERTIES OUTPUT_NAME coalix)

if(MPI_CXX_FOUND)
  add_executable(coalix_mpi mpi/main.cpp mpi/world.cpp)
  target_link_libraries(coalix_mpi PRIVATE coalix_commands MPI::MPI_CXX)
  # A cluster's MPI may need a later C library than the one that this is built against.
  target_link_options(coalix_mpi PRIVATE LINKER:--as-needed,--allow-shlib-undefined)
  coalix_compile_by_folder(coalix_mpi)
  set_target_properties(coalix_mpi PROPERTIES OUTPUT_NAME coalix-mpi)
endif()
