#include "device/backend.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace coalix::detail {

std::optional<std::string> Backend::shortage(double bytes, Ranks& ranks, std::string_view purpose,
                                             std::string_view size) const {
  if (bytes < kFewBytes) return std::nullopt;
  const double free = ranks.room(free_bytes(), gpu_id().value_or(ranks.host()));
  if (bytes <= free) return std::nullopt;
  return fmt::format("{} needs {}{}, but {} has {} free{}", purpose, format_bytes(bytes), size,
                     memory_name(), format_bytes(free), ranks.size() > 1 ? " for each rank" : "");
}

}  // namespace coalix::detail
