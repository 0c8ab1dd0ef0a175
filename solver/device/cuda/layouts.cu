// When nvcc compiles the built-in layouts, they get kernels for the GPU too.
#include "device/layouts.cpp"  // NOLINT(bugprone-suspicious-include)
