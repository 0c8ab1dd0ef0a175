// Owners of the CUDA runtime's resources.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "device/backend.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// Throws std::bad_alloc if memory ran out, and DeviceError for any other failure.
void check(cudaError_t status);

/// Call after each launch.
inline void check_launch() { check(cudaGetLastError()); }

/// Makes a GPU the calling thread's current one while it lives, and touches no other. Once the last
/// of these is gone, the thread has the context that it had before, or none.
class CurrentGpu {
 public:
  /// With no `device`, the one that is current already, or else the preferred one. Throws NoGpu.
  explicit CurrentGpu(std::optional<int> device);
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;
  ~CurrentGpu() { leave(); }

 private:
  void leave() const;

  int device_ = 0;
};

/// Whether this build's kernels can be loaded on the current GPU.
cudaError_t load_kernels();

/// What can still be allocated on the current GPU.
double free_gpu_bytes();

/// GpuInfo::id of the current GPU.
std::uint64_t current_gpu_id();

/// An attribute of the current GPU.
int gpu_attribute(cudaDeviceAttr attribute);

class Stream {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  [[nodiscard]] GpuStream get() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_)); }

  /// Copies an array in either direction once the stream has caught up, and waits for it.
  template <class T>
  void copy(const T* from, std::uint64_t count, T* to) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream_));
    wait();
  }

  /// Such a copy to the host.
  template <class T>
  std::vector<T> fetch(const T* array, std::uint64_t count) const {
    std::vector<T> on_host(count);
    copy(array, count, on_host.data());
    return on_host;
  }

  /// Such a copy to the GPU.
  template <class T>
  void send(std::span<const T> array, T* on_gpu) const {
    copy(array.data(), array.size(), on_gpu);
  }

 private:
  GpuStream stream_ = nullptr;
};

/// GPU memory. Freeing it waits for any kernel that still uses it.
template <class T>
Buffer<T> allocate_gpu(std::uint64_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return {static_cast<T*>(memory), [](void* p) { cudaFree(p); }};
}

/// GPU memory that is used again and again, since to allocate and free it takes a millisecond.
template <class T>
class GpuScratch {
 public:
  /// Room for so many. What it held is lost if it has to grow.
  T* reserve(std::uint64_t count) {
    if (count > room_) {
      room_ = 0;
      memory_.reset();
      memory_ = allocate_gpu<T>(count);
      room_ = count;
    }
    return memory_.get();
  }

 private:
  Buffer<T> memory_{nullptr, nullptr};
  std::uint64_t room_ = 0;
};

/// Owns the GPU's copies of some arrays.
class GpuCopies {
 public:
  /// Makes a view of main memory one of such a copy.
  template <class T>
  void move_over(std::span<const T>& array, const Stream& stream) {
    if (array.empty()) return;
    auto* copy = reinterpret_cast<T*>(
        arrays_.emplace_back(allocate_gpu<std::byte>(array.size_bytes())).get());
    stream.send(array, copy);
    array = {copy, array.size()};
  }

 private:
  std::vector<Buffer<std::byte>> arrays_;
};

/// Host memory that the GPU can copy from at the full speed of the bus.
template <class T>
Buffer<T> allocate_pinned(std::uint64_t count) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)));
  return {static_cast<T*>(memory), [](void* p) { cudaFreeHost(p); }};
}

}  // namespace coalix::detail
