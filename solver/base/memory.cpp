#include "base/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "base/control_groups.hpp"
#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace coalix::detail {
namespace {

/// The system does not refuse memory beyond this. It kills the process that touches it.
double physical_room() {
  return std::min(1024 * kernel_figure("/proc/meminfo", "MemAvailable:").value_or(kInfinity),
                  ControlGroups().free_bytes());
}

double address_space_room() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kInfinity;
  return static_cast<double>(limit.rlim_cur) -
         1024 * kernel_figure("/proc/self/status", "VmSize:").value_or(0);
}

}  // namespace

double free_host_bytes() { return std::max(0.0, std::min(physical_room(), address_space_room())); }

void require_host_bytes(double needed, std::string_view purpose) {
  if (needed < kFewBytes) return;
  if (const double free = free_host_bytes(); needed > free) {
    throw OutOfMemory(fmt::format("{} needs {}, but main memory has {} free", purpose,
                                  format_bytes(needed), format_bytes(free)));
  }
}

// Each takes 8 MiB for its stack and 64 for its allocations, and together they may have a quarter.
double room_for_threads() { return std::floor(address_space_room() / 4 / (72 << 20)); }

void MemoryWatch::note(double room) {
  constexpr double kLeastRoom = 0x1p24;
  constexpr double kMostForeseen = 0x1p28;
  const double drop = std::exchange(room_, room) - room;
  if (drop > 0 && room < kLeastRoom + std::min(2 * drop, kMostForeseen)) throw std::bad_alloc();
}

void MemoryWatch::look() {
  if (since_last_.seconds() < 0.05) return;
  since_last_ = {};
  note(physical_room());
}

void* allocate_host_bytes(std::size_t bytes, bool huge_pages) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = 2 << 20;
  const bool large = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
  // Only advice, so failure does not matter.
  if (large) madvise(memory, bytes, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return memory;
}

}  // namespace coalix::detail
