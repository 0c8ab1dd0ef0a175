// When nvcc compiles the built-in layouts, they get kernels for the GPU too.
#include "plan/layouts.cpp"  // NOLINT(bugprone-suspicious-include)
