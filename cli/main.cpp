#include "program.hpp"

int main(int argc, char** argv) { return coalix::cli::run_program(argc, argv); }
