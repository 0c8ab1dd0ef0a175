#include "io/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <coalix/error.hpp>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// Removes a thousands separator from the start of `text`, if three digits follow it.
bool skip_group_mark(std::string_view& text, char decimal_mark) {
  const std::array<std::string_view, 6> marks{
      decimal_mark == '.' ? "," : ".", " ", "'", "\u2019", kNoBreakSpace, "\u202F"};
  for (const std::string_view mark : marks) {
    std::string_view rest = text;
    if (!skip_prefix(rest, mark)) continue;
    const std::string_view after = rest;
    if (take_until(rest, std::not_fn(is_digit)).size() != 3) return false;
    text = after;
    return true;
  }
  return false;
}

/// Rewrites a number as C++ spells them, and parses that.
std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  std::string plain;
  if (skip_prefix(text, "-") || skip_prefix(text, "\u2212")) {
    plain = "-";
  } else if (skip_prefix(text, "+") && text.starts_with('-')) {
    return std::nullopt;
  }
  if (text == "\u221E") text = "inf";
  const std::string_view leading = take_until(text, std::not_fn(is_digit));
  plain += leading;
  if (!leading.empty() && leading.size() <= 3 && leading.front() != '0') {
    while (skip_group_mark(text, decimal_mark)) plain += take_until(text, std::not_fn(is_digit));
  }
  if (skip_prefix(text, {&decimal_mark, 1})) plain += '.';
  if (has(text, '.')) return std::nullopt;
  return parse_whole<double>(plain.append(text));
}

/// Whether a decimal point in `text` could be a thousands separator.
bool point_could_group(std::string_view text) {
  return text.size() >= 5 && text.size() <= 8 && text[text.size() - 4] == '.';
}

}  // namespace

bool is_number(std::string_view text) { return parse_number(text, '.') || parse_number(text, ','); }

void NumberColumn::add(std::string_view text, std::size_t line) {
  const std::optional<double> plain = parse_whole<double>(text);
  const bool is_plain = plain && !point_could_group(text);
  const std::optional<double> point = is_plain ? plain : parse_number(text, '.');
  std::optional<double> comma;
  if (!is_plain) {
    comma = parse_number(text, ',');
  } else if (!has(text, '.')) {
    comma = plain.value_or(0);
  }
  if (!point && !comma) {
    throw InputError(
        fmt::format("line {}: {} is not a number that a double can hold; write it "
                    "like 1234.5 or 1.2e3, with no unit",
                    line, quote(text)));
  }
  values_.push_back(point ? *point : comma.value_or(0));
  if (std::isnan(values_.back())) {
    throw InputError(fmt::format("line {}: a value is NaN; {}", line, mend_for_nan_));
  }
  if (point == comma) return;
  if (point && comma) with_comma_.emplace_back(values_.size() - 1, *comma);
  auto& kind = [&]() -> auto& {
    if (!point || !comma) return point ? needs_point_ : needs_comma_;
    return has(text, '.') ? open_point_ : open_comma_;
  }();
  if (!kind) kind = Sighting{text, line};
}

std::vector<double> NumberColumn::finish(bool commas_likely, std::vector<std::string>& notes) && {
  if (needs_point_ && needs_comma_) {
    throw InputError(fmt::format(
        "line {} has a decimal point ({}) and line {} a decimal comma ({}); use one throughout",
        needs_point_->line, quote(needs_point_->text), needs_comma_->line,
        quote(needs_comma_->text)));
  }
  bool commas = needs_comma_.has_value();
  if (!needs_point_ && !needs_comma_) {
    if (open_comma_ && (!commas_likely || open_point_)) {
      throw InputError(
          fmt::format("line {}: the comma in {} could mark decimals or thousands; "
                      "write a decimal point, and no thousands separator",
                      open_comma_->line, quote(open_comma_->text)));
    }
    if (open_point_ && commas_likely) {
      notes.push_back(fmt::format("line {}: the point in {} was read as a decimal point",
                                  open_point_->line, quote(open_point_->text)));
    }
    commas = open_comma_.has_value();
  }
  if (const auto& grouped = commas ? open_point_ : open_comma_) {
    notes.push_back(fmt::format("line {}: the mark in {} was read as a thousands separator",
                                grouped->line, quote(grouped->text)));
  }
  if (commas) {
    notes.emplace_back("commas in the values were read as decimal marks");
    for (const auto& [index, value] : with_comma_) values_[index] = value;
  }
  return std::move(values_);
}

}  // namespace coalix::detail
