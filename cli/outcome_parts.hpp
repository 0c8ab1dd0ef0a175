// What the results of games, of auctions and of selling have in common, as text and as JSON.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <coalix/solve.hpp>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "io/json_writer.hpp"
#include "model/book.hpp"
#include "terminal.hpp"

namespace coalix::cli {

inline auto names_of(std::span<const int> members, std::span<const std::string> all) {
  return members | std::views::transform([all](int i) { return std::string_view(all[i]); });
}

/// The keys that every result has, in their order. What is empty is null.
struct CommonKeys {
  std::string_view status;
  std::string_view sense = {};
  double value = NAN;
  double bound = NAN;
  double gap = NAN;
  std::optional<double> agents = {};
  Method method = Method::automatic;
  Device device = Device::automatic;
  std::string_view layout = {};
  std::optional<double> read_seconds = {};
  Seconds seconds = {};
  std::string_view input = {};
  std::string_view message = {};
  std::span<const std::string> notes = {};
  /// Selling is no search, and lacks the keys of one.
  bool is_search = true;

  template <class AnyOutcome>
  static CommonKeys of(const AnyOutcome& outcome) {
    const auto& result = outcome.result;
    constexpr bool kIsSearch = requires { outcome.result.bound; };
    CommonKeys keys{.status = to_string(result.status),
                    .sense = "maximize",
                    .value = result.value,
                    .device = result.device,
                    .read_seconds = outcome.read_seconds,
                    .seconds = result.seconds,
                    .input = outcome.input ? std::string_view(outcome.input->description) : "",
                    .message = result.message,
                    .notes = outcome.notes,
                    .is_search = kIsSearch};
    if constexpr (kIsSearch) {
      keys.bound = result.bound;
      keys.gap = result.gap;
      keys.method = result.method;
    }
    return keys;
  }

  /// The functions write the field of the coalitions or the winners, and any further ones.
  std::string line(detail::JsonWriter& json, const auto& write_answer,
                   const auto& write_extras) const {
    const auto text = [&](std::string_view key, std::string_view x) {
      json.field_or_null(key, !x.empty(), x);
    };
    json.line([&] {
      text("status", status);
      if (is_search) text("sense", sense);
      json.field("value", value);
      if (is_search) {
        json.field("bound", bound);
        json.field("gap", gap);
        json.field("agents", agents);
      }
      write_answer();
      const bool has_worked = is_search ? method != Method::automatic : device != Device::automatic;
      if (is_search) json.field_or_null("method", has_worked, to_string(method));
      json.field_or_null("device", has_worked, to_string(device));
      if (is_search) text("layout", layout);
      json.field_or_null("seconds", read_seconds.has_value(), [&] {
        json.object([&] {
          json.field("read", read_seconds);
          json.field("solve", seconds.solve);
          json.field("upload", seconds.upload);
        });
      });
      text("input", input);
      write_extras();
      if (!message.empty()) text("message", message);
      json.field("notes", notes);
    });
    return json.take();
  }
};

inline void write_amounts(detail::JsonWriter& json, std::span<const double> amounts,
                          std::span<const std::string> names) {
  json.object([&] {
    for (std::size_t i = 0; i < amounts.size(); ++i) json.field(names[i], amounts[i]);
  });
}

/// The fields for a Bid's or a Winner's goods.
void write_bundle(detail::JsonWriter& json, const auto& bid, const detail::Book& book) {
  json.field("goods", names_of(bid.goods, book.goods));
  if (bid.quantities.empty()) return;
  json.field("quantities", [&] {
    json.object([&] {
      detail::for_each_good(bid,
                            [&](int good, double units) { json.field(book.goods[good], units); });
    });
  });
}

inline std::string with_units(const std::string& name, std::int64_t units) {
  return units == 1 ? name : fmt::format("{} x {}", units, name);
}

std::string bundle_as_text(const auto& bid, const detail::Book& book) {
  std::vector<std::string> lots;
  detail::for_each_good(
      bid, [&](int good, int units) { lots.push_back(with_units(book.goods[good], units)); });
  return detail::printable(fmt::format("{{{}}}", fmt::join(lots, ", ")));
}

/// The shortest form that reads back the same, with a whole number in full.
inline std::string text_number(double number) { return fmt::format("{}", number); }

/// For what is divided and shared: a decimal in full, and a fraction without its last digits.
inline std::string short_number(double number) {
  constexpr std::size_t kLongestDecimal = 16;
  std::string text = text_number(number + 0.0);
  return number == std::floor(number) || text.size() <= kLongestDecimal
             ? text
             : fmt::format("{:.12g}", number);
}

struct Line {
  std::string number;
  std::string text;
};

inline std::string aligned(const std::vector<Line>& lines) {
  std::size_t width = 0;
  for (const Line& line : lines) width = std::max(width, line.number.size());
  std::string text;
  for (const Line& line : lines) {
    text.append(2 + width - line.number.size(), ' ')
        .append(line.number)
        .append("  ")
        .append(line.text) += '\n';
  }
  return text;
}

inline std::string set_as_text(std::span<const int> members, std::span<const std::string> names) {
  return detail::printable(fmt::format("{{{}}}", fmt::join(names_of(members, names), ", ")));
}

/// The answer to --top. Each line is a `noun`.
inline std::string ranking_as_text(const std::vector<Line>& lines, std::string_view noun,
                                   Status status, std::optional<int> top) {
  std::string_view caveat;
  if (status != Status::optimal) {
    caveat = " so far";
  } else if (std::cmp_less(lines.size(), top.value_or(0))) {
    caveat = ", and there are no more";
  }
  return fmt::format("The best {}{}:\n{}", detail::format_count(lines.size(), noun), caveat,
                     aligned(lines));
}

/// To follow the bound.
inline std::string gap_as_text(double gap) {
  return std::isfinite(gap) ? fmt::format(" The gap is {}.", format_gap(gap)) : "";
}

/// The closing line, if any work was done.
template <class AnyResult>
std::string effort_as_text(const AnyResult& result) {
  if (result.method == Method::automatic) return {};
  const bool proved = result.status == Status::optimal || result.status == Status::infeasible;
  std::string text = fmt::format(
      "{} by {} on the {} in {}", proved ? "Proved" : "Searched", to_string(result.method),
      result.device == Device::gpu ? "GPU" : "CPU", format_duration(result.seconds.solve));
  if (result.seconds.upload > 0) {
    text += fmt::format(", of which {} was upload", format_duration(result.seconds.upload));
  }
  return text + ".\n";
}

}  // namespace coalix::cli
