#include "cuda/runtime.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <new>

#include "cuda/gpu.hpp"

namespace coalix::detail {
namespace {

constexpr int kOldestArchitecture = 75;

int architecture() {
  return 10 * gpu_attribute(cudaDevAttrComputeCapabilityMajor) +
         gpu_attribute(cudaDevAttrComputeCapabilityMinor);
}

void require_gpu(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw NoGpu("no NVIDIA driver is installed");
  if (status == cudaErrorInsufficientDriver) {
    throw NoGpu(fmt::format("the NVIDIA driver supports CUDA {}, and this build needs CUDA {}",
                            driver / 1000, CUDART_VERSION / 1000));
  }
  throw NoGpu(cudaGetErrorString(status));
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would seem to have failed
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw DeviceError(fmt::format("the GPU failed: {}", cudaGetErrorString(status)));
}

CurrentGpu::CurrentGpu(std::optional<int> device) {
  require_gpu(cudaGetDevice(&previous_));
  require_gpu(cudaSetDevice(device.value_or(previous_)));
  if (const int found = architecture(); found < kOldestArchitecture) {
    cudaSetDevice(previous_);
    throw NoGpu(fmt::format("the GPU is sm_{}, and the oldest that works is sm_{}", found,
                            kOldestArchitecture));
  }
}

CurrentGpu::~CurrentGpu() { cudaSetDevice(previous_); }

int gpu_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

GpuInfo gpu_info() {
  const CurrentGpu current(std::nullopt);
  int device = 0;
  cudaDeviceProp properties{};
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaGetDevice(&device));
  check(cudaGetDeviceProperties(&properties, device));
  check(cudaMemGetInfo(&free, &total));
  return {properties.name, architecture(), static_cast<double>(free)};
}

}  // namespace coalix::detail
