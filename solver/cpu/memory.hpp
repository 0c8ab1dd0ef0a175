#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "dp/backend.hpp"

namespace coalix::detail {

/// The main memory that this process can still take, within its limits and its container's.
double free_host_bytes();

/// Memory for std::free that is aligned for any vector. If it is large, it lies on huge pages.
/// Throws std::bad_alloc.
void* allocate_host_bytes(std::size_t bytes);

/// Not initialised.
template <class T>
Buffer<T> allocate_host(std::uint64_t count) {
  return {static_cast<T*>(allocate_host_bytes(count * sizeof(T))), std::free};
}

}  // namespace coalix::detail
