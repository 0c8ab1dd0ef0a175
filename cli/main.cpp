#include "commands.hpp"
#include "job.hpp"
#include "terminal.hpp"

int main(int argc, char** argv) {
  using namespace coalix::cli;
  catch_interrupts();
  Job alone;
  const int code = run_program(argc, argv, alone);
  if (code == kExitInterrupted) raise_interrupt();
  return code;
}
