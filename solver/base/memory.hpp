#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "base/stopwatch.hpp"

namespace coalix::detail {

/// An array in the memory of some device.
template <class T>
using Buffer = std::unique_ptr<T, void (*)(void*)>;

/// Asking whether there is room for less would take longer than using it.
constexpr double kFewBytes = 0x1p20;

/// The main memory that this process can still take, within its limits and its container's.
double free_host_bytes();

/// Throws OutOfMemory unless main memory has room for `purpose`.
void require_host_bytes(double needed, std::string_view purpose);

/// How many more threads a limit on the address space leaves room for, beside the work itself.
double room_for_threads();

/// Foresees that growing work will run out of physical memory, where no allocation would fail.
class MemoryWatch {
 public:
  /// Throws std::bad_alloc if the room is shrinking, and may be gone by the next look.
  void note(double room);

  /// Notes the present room, up to 20 times a second. Call it often.
  void look();

 private:
  double room_ = 0;
  Stopwatch since_last_;
};

/// Memory for std::free that is aligned for any vector. If it is large, it can lie on huge pages.
/// Throws std::bad_alloc.
void* allocate_host_bytes(std::size_t bytes, bool huge_pages);

/// Not initialised.
template <class T>
Buffer<T> allocate_host(std::uint64_t count, bool huge_pages = true) {
  return {static_cast<T*>(allocate_host_bytes(count * sizeof(T), huge_pages)), std::free};
}

}  // namespace coalix::detail
