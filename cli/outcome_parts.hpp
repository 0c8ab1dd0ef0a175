// What the results of games and of auctions have in common, as text and as JSON.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <coalix/solve.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/json.hpp"
#include "model/text.hpp"
#include "terminal.hpp"

namespace coalix::cli {

inline std::vector<std::string> names_of(std::span<const int> members,
                                         std::span<const std::string> all) {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const int member : members) names.push_back(all[member]);
  return names;
}

/// `answer` is the key of the coalitions or the winners.
inline detail::Json empty_result(std::string_view status, const char* answer) {
  detail::Json json{{"status", status}};
  for (const char* key : {"sense", "value", "bound", "agents", answer, "method", "device", "layout",
                          "seconds", "input"}) {
    json[key] = nullptr;
  }
  return json;
}

/// It appends, since to insert by name would search all the names before.
inline detail::Json amounts_as_json(std::span<const double> amounts,
                                    std::span<const std::string> names) {
  detail::Json::object_t by_name;
  by_name.reserve(amounts.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    by_name.emplace_back(names[i], detail::json_number(amounts[i]));
  }
  return by_name;
}

/// Adds how far the work came, and what it took.
template <class AnyResult>
void add_effort(const AnyResult& result, double read_seconds, detail::Json& json) {
  json["value"] = detail::json_number(result.value);
  json["bound"] = detail::json_number(result.bound);
  if (result.method != Method::automatic) {
    json["method"] = to_string(result.method);
    json["device"] = to_string(result.device);
  }
  json["seconds"] = {
      {"read", read_seconds}, {"solve", result.seconds.solve}, {"upload", result.seconds.upload}};
  if (!result.message.empty()) json["message"] = result.message;
}

/// The shortest form that reads back the same, with a whole number in full.
inline std::string text_number(double number) { return fmt::format("{}", number); }

/// For what is divided and shared, where the last digits are rounding.
inline std::string short_number(double number) {
  return number == std::floor(number) ? text_number(number + 0.0) : fmt::format("{:.12g}", number);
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
    text += fmt::format("  {:>{}}  {}\n", line.number, width, line.text);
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

/// The closing line.
template <class AnyResult>
std::string effort_as_text(const AnyResult& result) {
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
