#include "base/control_groups.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "base/numbers.hpp"

namespace coalix::detail {

std::optional<double> kernel_figure(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  double figure = 0;
  return file >> figure ? std::optional(figure) : std::nullopt;
}

// Each line is "number:controllers:/group", and version 2 names no controllers. A container may see
// its own group at the top of the mount, which the way up reaches too.
ControlGroups::ControlGroups(const std::filesystem::path& root) {
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      folders_.push_back(root / "sys/fs/cgroup" / controllers / group.relative_path());
      if (!group.has_relative_path()) break;
    }
  }
}

double ControlGroups::cores() const {
  double least = kInfinity;
  for (const std::filesystem::path& folder : folders_) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      quota = kernel_figure(folder / "cpu.cfs_quota_us").value_or(0);
      period = kernel_figure(folder / "cpu.cfs_period_us").value_or(0);
    }
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  }
  return least;
}

double ControlGroups::free_bytes() const {
  double least = kInfinity;
  for (const std::filesystem::path& folder : folders_) {
    for (const auto& [limit_file, used_key] :
         {std::pair{"memory.max", "anon"}, {"memory.limit_in_bytes", "total_rss"}}) {
      if (const std::optional<double> limit = kernel_figure(folder / limit_file)) {
        const double used = kernel_figure(folder / "memory.stat", used_key).value_or(0);
        least = std::min(least, *limit - used);
      }
    }
  }
  return least;
}

}  // namespace coalix::detail
