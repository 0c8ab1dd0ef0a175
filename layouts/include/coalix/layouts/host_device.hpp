#pragma once

/// Marks a function that both the CPU and the GPU run.
#ifdef __CUDACC__
#define COALIX_HOST_DEVICE __host__ __device__
#else
#define COALIX_HOST_DEVICE
#endif
