#include "device/cuda/runtime.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <new>
#include <vector>

#include "base/memory.hpp"
#include "device/cuda/gpu.hpp"

namespace coalix::detail {
namespace {

// NOLINTNEXTLINE(*-non-const-global-variables): set once, as a program starts
int preferred_gpu = 0;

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

/// The runtime can only go back to a device, and makes a context there if it has none. The driver
/// can go back to no context, but it is not linked, since most machines lack it.
template <class Function>
Function* driver_function(const char* name) {
  void* address = nullptr;
  require_gpu(cudaGetDriverEntryPointByVersion(name, &address, CUDART_VERSION, cudaEnableDefault));
  if (address == nullptr) throw NoGpu(fmt::format("the NVIDIA driver has no {}", name));
  return reinterpret_cast<Function*>(address);
}

/// One thread's use of GPUs. Backends do not end in the order in which they began.
struct GpuUse {
  decltype(cuCtxGetCurrent)* get_context =
      driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(cuCtxSetCurrent)* set_context =
      driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  std::vector<const CurrentGpu*> holders;
  CUcontext before = nullptr;
};

GpuUse& gpu_use() {
  thread_local GpuUse use;
  return use;
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would seem to have failed
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw DeviceError(fmt::format("the GPU failed: {}", cudaGetErrorString(status)));
}

void prefer_gpu(int index) { preferred_gpu = index; }

CurrentGpu::CurrentGpu(std::optional<int> device) {
  int count = 0;
  require_gpu(cudaGetDeviceCount(&count));
  device_ = device.value_or(preferred_gpu % std::max(count, 1));
  GpuUse& use = gpu_use();
  CUcontext context = nullptr;
  use.get_context(&context);
  if (!device && context != nullptr) require_gpu(cudaGetDevice(&device_));
  if (use.holders.empty()) use.before = context;
  use.holders.push_back(this);
  try {
    require_gpu(cudaSetDevice(device_));
    if (const cudaError_t status = load_kernels(); status != cudaSuccess) {
      cudaGetLastError();
      throw NoGpu(fmt::format("this build's kernels do not load on its sm_{} ({})", architecture(),
                              cudaGetErrorString(status)));
    }
  } catch (...) {
    leave();
    throw;
  }
}

void CurrentGpu::leave() const {
  GpuUse& use = gpu_use();
  std::erase(use.holders, this);
  if (use.holders.empty()) {
    use.set_context(use.before);
  } else {
    cudaSetDevice(use.holders.back()->device_);
  }
}

std::shared_ptr<const void> stay_on_gpu(std::optional<int> index) {
  return index ? std::make_shared<CurrentGpu>(index) : nullptr;
}

// An integrated GPU shares main memory, and its driver counts cached files as used.
double free_gpu_bytes() {
  if (gpu_attribute(cudaDevAttrIntegrated) != 0) return free_host_bytes();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

std::uint64_t current_gpu_id() {
  static auto* const get_uuid = driver_function<decltype(cuDeviceGetUuid)>("cuDeviceGetUuid");
  int device = 0;
  CUuuid uuid{};
  check(cudaGetDevice(&device));
  get_uuid(&uuid, device);
  return digest_of(uuid);
}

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
  check(cudaGetDevice(&device));
  check(cudaGetDeviceProperties(&properties, device));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  return {properties.name,
          architecture(),
          free_gpu_bytes(),
          device,
          static_cast<double>(properties.sharedMemPerMultiprocessor),
          static_cast<double>(properties.l2CacheSize),
          driver,
          current_gpu_id()};
}

}  // namespace coalix::detail
