#include "cpu/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <new>
#include <optional>
#include <string>
#include <string_view>

namespace coalix::detail {
namespace {

/// The number after the word `key` in one of the kernel's status files, or the first with no key.
std::optional<double> kernel_figure(const std::filesystem::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  double figure = 0;
  return file >> figure ? std::optional(figure) : std::nullopt;
}

/// The least room under the limits of this process's control group and those above it.
double control_group_room() {
  std::ifstream groups("/proc/self/cgroup");
  std::string line;
  while (std::getline(groups, line) && !line.starts_with("0::/")) {
  }
  double room = kInfinity;
  if (!groups) return room;
  for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
    const std::filesystem::path folder = "/sys/fs/cgroup" / group;
    room = std::min(room, kernel_figure(folder / "memory.max").value_or(kInfinity) -
                              kernel_figure(folder / "memory.stat", "anon").value_or(0));
    if (group.empty()) return room;
  }
}

double address_space_room() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kInfinity;
  return static_cast<double>(limit.rlim_cur) -
         1024 * kernel_figure("/proc/self/status", "VmSize:").value_or(0);
}

}  // namespace

double free_host_bytes() {
  const double available =
      1024 * kernel_figure("/proc/meminfo", "MemAvailable:").value_or(kInfinity);
  return std::max(0.0, std::min({available, control_group_room(), address_space_room()}));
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
