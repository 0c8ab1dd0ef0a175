#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <vector>

namespace coalix::detail {
namespace {

bool acts_on_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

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

std::string format_some_agents(std::span<const int> agents, std::span<const std::string> names) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string_view> named;
  for (const int agent : agents.first(std::min(agents.size(), kMostNamed))) {
    named.emplace_back(names[agent]);
  }
  const std::size_t others = agents.size() - named.size();
  return fmt::format("{{{}{}}}", fmt::join(named, ", "),
                     others > 0 ? fmt::format(" and {} more", others) : "");
}

std::string printable(std::string_view text) {
  namespace utf = boost::nowide::utf;
  std::string shown;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* here = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(*here));
      next = here + 1;
    } else if (acts_on_terminal(code)) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown.append(here, next);
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  const std::string start = fmt::format("{:.60}", text);
  return fmt::format("'{}{}'", start, start.size() < text.size() ? "..." : "");
}

}  // namespace coalix::detail
