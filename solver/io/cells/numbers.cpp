#include "io/cells/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <coalix/error.hpp>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/text.hpp"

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

/// A number without what stands round it.
struct Amount {
  explicit Amount(std::string_view written) : digits(trim(visible(written))) {
    constexpr auto kUnits = std::to_array<std::string_view>(
        {"%",      "US$",    "R$",     "$",      "\u20AC", "\u00A3",  "\u00A5", "\uFFE5",
         "\u20B9", "\u20A9", "\u20BD", "\u20BA", "\u20AA", "z\u0142", "kr",     "EUR",
         "USD",    "GBP",    "CHF",    "JPY",    "CNY",    "INR",     "CAD",    "AUD"});
    std::string_view text = digits;
    if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) return;
    const bool in_brackets =
        text.ends_with(')') && skip_prefix(text, "(") && skip_suffix(text, ")");
    const bool minus = in_brackets || skip_prefix(text, "-") || skip_prefix(text, "\u2212");
    for (const std::string_view sign : kUnits) {
      if (!skip_suffix(text, sign) && (sign == "%" || !skip_prefix(text, sign))) continue;
      skip_suffix(text, "\u202F");
      unit = sign;
      digits = (minus ? "-" : "") + std::string(trim(text));
      return;
    }
  }

  std::string digits;
  std::string_view unit;
};

/// Rewrites a number as C++ spells them, and parses that.
std::optional<double> parse_number(const Amount& amount, char decimal_mark) {
  std::string_view text = amount.digits;
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto above = parse_whole<std::int64_t>(trim(text.substr(0, slash)));
    const auto below = parse_whole<std::uint64_t>(trim(text.substr(slash + 1)));
    if (!above || !below || *below == 0 || !amount.unit.empty()) return std::nullopt;
    return static_cast<double>(*above) / static_cast<double>(*below);
  }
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
  return parse_whole<double>(plain.append(text).append(amount.unit == "%" ? "e-2" : ""));
}

/// Whether the point in a plain number could be a thousands separator, as in -12.345.
bool point_could_group(std::string_view text) {
  skip_prefix(text, "-");
  if (text.size() < 5 || text.size() > 7 || text[text.size() - 4] != '.') return false;
  return text.front() != '0' && is_digits(text.substr(text.size() - 3));
}

/// As pounds have, and dollars with their sign in front.
bool has_decimal_point(std::string_view text, std::string_view unit) {
  return unit == "\u00A3" || (unit == "$" && !text.ends_with('$'));
}

}  // namespace

std::optional<double> number_in(std::string_view text) {
  const Amount amount(text);
  const std::optional<double> number = parse_number(amount, '.');
  return number ? number : parse_number(amount, ',');
}

bool is_number(std::string_view text) { return number_in(text).has_value(); }

void NumberColumn::note_unit(std::string_view unit, const KeyText& number) {
  const bool is_plain = unit.empty();
  std::optional<KeyText>& first = is_plain ? without_unit_ : with_unit_;
  if (!first && !is_plain) unit_ = unit;
  if (!first) first = number;
  const std::optional<KeyText>& other = is_plain || unit != unit_ ? with_unit_ : without_unit_;
  if (!other || (unit_ != "%" && (is_plain || unit == unit_))) return;
  number.fail(fmt::format("is not in the unit of {} on line {}; write all values in one",
                          quote(other->text), other->line));
}

void check_percent(const KeyText& heading, std::string_view number) {
  if (!has(heading.text, '%') || has(number, '%') || number_in(number) == 0) return;
  heading.fail(
      fmt::format("leaves open whether {} is in percent; write 20% or 0.2, and take the sign out "
                  "of the heading",
                  quote(number)));
}

void NumberColumn::add(std::string_view text, std::size_t line) {
  std::optional<double> point = parse_whole<double>(text);
  std::optional<double> comma;
  if (point && !has(text, '.')) comma = point.value_or(0);
  std::string_view unit;
  if (point && point_could_group(text)) {
    comma = std::rint(point.value_or(0) * 1000);
  } else if (!point) {
    const Amount amount(text);
    unit = amount.unit;
    point = parse_number(amount, '.');
    comma = parse_number(amount, ',');
    if (point && point != comma && has_decimal_point(text, unit)) comma.reset();
  }
  if (!point && !comma) {
    throw InputError(
        fmt::format("line {}: {} is not a number that a double can hold; write it "
                    "like 1234.5 or 1.2e3",
                    line, quote(text)));
  }
  const double number_with_comma = comma.value_or(0);
  values_.push_back(point.value_or(number_with_comma));
  if (std::isnan(values_.back())) {
    throw InputError(fmt::format("line {}: a value is NaN; {}", line, mend_for_nan_));
  }
  if (values_.back() != 0 && std::isfinite(values_.back())) note_unit(unit, {text, line});
  if (point == comma) return;
  if (point && comma) with_comma_.emplace_back(values_.size() - 1, number_with_comma);
  auto& kind = [&]() -> auto& {
    if (!point || !comma) return point ? needs_point_ : needs_comma_;
    return has(text, '.') ? open_point_ : open_comma_;
  }();
  if (!kind) kind = KeyText{text, line};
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
    if (open_point_ && (commas_likely || (with_unit_ && unit_ != "%"))) {
      throw InputError(
          fmt::format("line {}: the point in {} could mark decimals or thousands; for "
                      "decimals add a 0 after them, and for thousands remove the points",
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
