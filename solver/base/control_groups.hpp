#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace coalix::detail {

/// The number after the word `key` in one of the kernel's status files, or the first with no key.
std::optional<double> kernel_figure(const std::filesystem::path& path, std::string_view key = {});

/// The limits that a container or a scheduler has set on this process, by cgroup v1 or v2. Each is
/// the least over its own group and those above it, and is infinite if there is none.
class ControlGroups {
 public:
  /// `root` holds proc/ and sys/.
  explicit ControlGroups(const std::filesystem::path& root = "/");

  /// It may be a fraction.
  [[nodiscard]] double cores() const;

  /// Cached files count as free, since the kernel gives them up.
  [[nodiscard]] double free_bytes() const;

 private:
  /// Of each version and controller. One that lacks a limit's file sets no such limit.
  std::vector<std::filesystem::path> folders_;
};

}  // namespace coalix::detail
