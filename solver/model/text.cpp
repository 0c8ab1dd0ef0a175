#include "model/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

namespace coalix::detail {

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, kUnits[unit]);
}

std::string format_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_coalition(Mask coalition, std::span<const std::string> names) {
  std::vector<std::string_view> members;
  for (; coalition != 0; coalition &= coalition - 1) {
    members.emplace_back(names[lowest_agent(coalition)]);
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string quote(std::string_view text) {
  const std::string start = fmt::format("{:.60}", text);
  return fmt::format("'{}{}'", start, start.size() < text.size() ? "..." : "");
}

}  // namespace coalix::detail
