#include "io/cells/units.hpp"

#include <fmt/format.h>

#include "base/parse_whole.hpp"
#include "io/cells/strings.hpp"
#include "model/book.hpp"

namespace coalix::detail {
namespace {

std::optional<CountedName> split_at_mark(std::string_view member, std::string_view mark,
                                         const NameSet& declared) {
  const std::size_t place = member.rfind(mark);
  if (place == std::string_view::npos) return std::nullopt;
  const std::string_view after = member.substr(place + mark.size());
  const std::string_view left = trim(member.substr(0, place));
  const std::string_view right = trim(after);
  if (left.empty() || right.empty()) return std::nullopt;
  if (mark == ":" || mark == "=") {
    const bool is_in_doubt = is_digits(left) || (is_digit(left.back()) && right.size() == 2);
    if (!is_digits(right) || (is_in_doubt && !declared.contains(left))) return std::nullopt;
    return CountedName{left, right};
  }
  // An x may also start or end a word.
  if (mark == "x" && !is_upper(right.front()) && !declared.contains(right)) return std::nullopt;
  if (mark.front() == ' ' && is_lower(after.front())) return std::nullopt;
  if (is_digits(left)) return CountedName{right, left};
  if (is_digits(right) && mark.front() != 'x') return CountedName{left, right};
  return std::nullopt;
}

}  // namespace

// Three zeros after a mark may be thousands.
std::optional<int> whole_in(std::string_view text) {
  const auto number =
      parse_whole<int>(take_until(text, [](char c) { return c == '.' || c == ','; }));
  const bool is_whole =
      text.find_first_not_of('0', 1) == std::string_view::npos && text.size() != 4;
  return is_whole ? number : std::nullopt;
}

int units_in(const KeyText& cell, int least) {
  const std::optional<int> units = whole_in(cell.text);
  if (!units || *units < least || *units > kMostUnits) {
    cell.fail(
        fmt::format("is no number of units; write a whole number from {} to {}, in digits alone",
                    least, kMostUnits));
  }
  return *units;
}

std::optional<CountedName> split_count(std::string_view member, const NameSet& declared) {
  if (!has_any(member, ":*=xX\xC3") || declared.contains(member)) return std::nullopt;
  std::string_view name = member;
  const std::string_view count = take_until(name, is_space);
  if (is_digits(count) && skip_prefix(name, " x ")) return CountedName{trim(name), count};
  for (const std::string_view mark : {":", "=", "*", "\u00D7", " x", " X", "x ", "x"}) {
    if (const auto counted = split_at_mark(member, mark, declared)) return counted;
  }
  return std::nullopt;
}

}  // namespace coalix::detail
