// Wording that messages all over the program share.
#pragma once

#include <coalix/layouts/mask.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace coalix::detail {

/// "512 B", "1.5 GiB".
std::string format_bytes(double bytes);

/// "1 agent", "2 agents".
std::string format_count(std::uint64_t count, std::string_view noun);

/// "{Ada, Ben}".
std::string format_coalition(Mask coalition, std::span<const std::string> names);

/// "{Ada, Ben}". Of a crowd it names the first few, and counts the rest.
std::string format_some_agents(std::span<const int> agents, std::span<const std::string> names);

/// Spells out what a terminal would act on: control characters, changes of writing direction, and
/// bytes that are not UTF-8.
std::string printable(std::string_view text);

/// Some of the user's text in quotes, shortened if it is long.
std::string quote(std::string_view text);

}  // namespace coalix::detail
