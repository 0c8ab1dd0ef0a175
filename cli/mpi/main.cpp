#include "device/cuda/gpu.hpp"
#include "mpi/world.hpp"
#include "terminal.hpp"

// It does not end by the signal that stopped it, which a launcher would report as a crash.
int main(int argc, char** argv) {
  using namespace coalix::cli;
  catch_interrupts();
  World world;
  catch_interrupts();  // again, since MPI's transports take SIGHUP for themselves
  coalix::detail::prefer_gpu(world.rank_on_host());
  return world.finish(run_program(argc, argv, world));
}
