#include "outcome.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/json.hpp"
#include "model/text.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

std::vector<std::string> names_of(const Coalition& coalition, const Input& input) {
  std::vector<std::string> names;
  names.reserve(coalition.members.size());
  for (const int agent : coalition.members) names.push_back(input.names[agent]);
  return names;
}

Json empty_result(std::string_view status) {
  Json json{{"status", status}};
  for (const char* key : {"sense", "value", "bound", "agents", "coalitions", "method", "device",
                          "layout", "seconds", "input"}) {
    json[key] = nullptr;
  }
  return json;
}

Json coalition_as_json(const Coalition& coalition, const Input& input) {
  Json json{{"members", names_of(coalition, input)}, {"value", json_number(coalition.value)}};
  if (coalition.line) json["line"] = *coalition.line;
  return json;
}

Json coalitions_as_json(const std::vector<Coalition>& coalitions, const Input& input) {
  Json list = Json::array();
  for (const Coalition& coalition : coalitions) list.push_back(coalition_as_json(coalition, input));
  return list;
}

Json alternatives_as_json(const Result& result, const Input& input) {
  Json list = Json::array();
  for (const Alternative& alternative : result.alternatives) {
    list.push_back({{"value", json_number(alternative.value)},
                    {"coalitions", coalitions_as_json(alternative.coalitions, input)}});
  }
  return list;
}

/// It appends, since to insert by name would search all the names before.
Json amounts_as_json(const std::vector<double>& amounts, const Input& input) {
  Json::object_t by_name;
  by_name.reserve(amounts.size());
  for (std::size_t agent = 0; agent < amounts.size(); ++agent) {
    by_name.emplace_back(input.names[agent], json_number(amounts[agent]));
  }
  return by_name;
}

bool has_partition(const Result& result) { return !std::isnan(result.value); }

bool has_payoffs(const Outcome& outcome) {
  return outcome.options.payoffs != Payoffs::none && outcome.input &&
         has_partition(outcome.result) &&
         outcome.result.payoffs.size() == outcome.input->names.size();
}

/// The keys that --top and --payoffs add are there even if the run did not get so far.
void add_extras(const Outcome& outcome, Json& json) {
  const Result& result = outcome.result;
  const Input nobody;
  const Input& input = outcome.input ? *outcome.input : nobody;
  if (outcome.options.top) {
    json["alternatives"] =
        json["coalitions"].is_null() ? Json() : alternatives_as_json(result, input);
  }
  if (outcome.options.payoffs == Payoffs::none) return;
  json["payoffs"] = has_payoffs(outcome) ? amounts_as_json(result.payoffs, input) : Json();
  if (outcome.options.payoffs != Payoffs::core) return;
  json["epsilon"] = std::isfinite(result.epsilon) ? json_number(result.epsilon) : Json();
  json["stable"] = std::isnan(result.epsilon) ? Json() : Json(!result.blocking);
  json["blocking"] = result.blocking ? coalition_as_json(*result.blocking, input) : Json();
}

/// The shortest form that reads back the same, with a whole number in full.
std::string text_number(double number) { return fmt::format("{}", number); }

/// For what is divided and shared, where the last digits are rounding.
std::string short_number(double number) {
  return number == std::floor(number) ? text_number(number + 0.0) : fmt::format("{:.12g}", number);
}

std::string coalition_as_text(const Coalition& coalition, const Input& input) {
  return printable(fmt::format("{{{}}}", fmt::join(names_of(coalition, input), ", ")));
}

struct Line {
  std::string number;
  std::string text;
};

std::string aligned(const std::vector<Line>& lines) {
  std::size_t width = 0;
  for (const Line& line : lines) width = std::max(width, line.number.size());
  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("  {:>{}}  {}\n", line.number, width, line.text);
  }
  return text;
}

std::string coalitions_as_text(const Result& result, const Input& input) {
  std::vector<Line> lines;
  lines.reserve(result.coalitions.size());
  for (const Coalition& coalition : result.coalitions) {
    lines.push_back({text_number(coalition.value), coalition_as_text(coalition, input)});
  }
  return aligned(lines);
}

std::string alternatives_as_text(const Outcome& outcome, const Input& input) {
  const Result& result = outcome.result;
  std::vector<Line> lines;
  for (const Alternative& alternative : result.alternatives) {
    Line& line = lines.emplace_back(Line{text_number(alternative.value), {}});
    for (const Coalition& coalition : alternative.coalitions) {
      line.text += (line.text.empty() ? "" : " ") + coalition_as_text(coalition, input);
    }
  }
  std::string_view caveat;
  if (result.status != Status::optimal) {
    caveat = " so far";
  } else if (std::cmp_less(lines.size(), outcome.options.top.value_or(0))) {
    caveat = ", and there are no more";
  }
  return fmt::format("The best {}{}:\n{}", format_count(lines.size(), "partition"), caveat,
                     aligned(lines));
}

std::string stability_as_text(const Result& result, const Input& input) {
  if (result.blocking) {
    return fmt::format(
        "The outcome is not stable: {} would gain {} by leaving. That is epsilon, and no payoffs "
        "make it less.\n",
        coalition_as_text(*result.blocking, input), short_number(result.epsilon));
  }
  return fmt::format(
      "The outcome is stable: no coalition would gain by leaving. Epsilon {}.\n",
      std::isinf(result.epsilon) ? "has no floor" : "is " + short_number(result.epsilon));
}

std::string payoffs_as_text(const Outcome& outcome, const Input& input) {
  const Result& result = outcome.result;
  std::vector<Line> lines;
  lines.reserve(result.payoffs.size());
  for (std::size_t agent = 0; agent < result.payoffs.size(); ++agent) {
    lines.push_back({short_number(result.payoffs[agent]), printable(input.names[agent])});
  }
  const bool core = outcome.options.payoffs == Payoffs::core;
  return fmt::format("What each agent {}, by {}:\n{}{}", outcome.options.minimize ? "pays" : "gets",
                     core ? "the least core" : "the Shapley value within its coalition",
                     aligned(lines),
                     std::isnan(result.epsilon) ? "" : stability_as_text(result, input));
}

}  // namespace

std::string as_text(const Outcome& outcome) {
  const Result& result = outcome.result;
  if (!outcome.input) return {};
  std::string text = printable(outcome.input->description) + '\n';
  if (result.status == Status::infeasible) text += "The game is infeasible.\n";
  if (result.method == Method::automatic) return text;

  const bool optimal = result.status == Status::optimal;
  const std::string_view noun = outcome.options.minimize ? "cost" : "value";
  if (has_partition(result)) {
    text += fmt::format("{} partition{}, with {} {}:\n{}", optimal ? "The optimal" : "The best",
                        optimal ? "" : " so far", noun, text_number(result.value),
                        coalitions_as_text(result, *outcome.input));
  } else if (result.status != Status::infeasible) {
    text += "No partition was found yet.\n";
  }
  if (!result.alternatives.empty()) text += alternatives_as_text(outcome, *outcome.input);
  if (has_payoffs(outcome)) text += payoffs_as_text(outcome, *outcome.input);
  if (!optimal && !std::isnan(result.bound)) {
    text += fmt::format("Bound: no partition has a {} {} {}.\n", noun,
                        outcome.options.minimize ? "below" : "above", text_number(result.bound));
  }
  text += fmt::format("{} by {} on the {} in {}",
                      optimal || result.status == Status::infeasible ? "Proved" : "Searched",
                      to_string(result.method), result.device == Device::gpu ? "GPU" : "CPU",
                      format_duration(result.seconds.solve));
  if (result.seconds.upload > 0) {
    text += fmt::format(", of which {} was upload", format_duration(result.seconds.upload));
  }
  return text + ".\n";
}

std::string as_json(const Outcome& outcome) {
  const Result& result = outcome.result;
  Json json = empty_result(to_string(result.status));
  json["sense"] = outcome.options.minimize ? "minimize" : "maximize";
  json["value"] = json_number(result.value);
  json["bound"] = json_number(result.bound);
  if (outcome.input) {
    json["agents"] = outcome.input->names.size();
    if (has_partition(result) || result.status == Status::infeasible) {
      json["coalitions"] = coalitions_as_json(result.coalitions, *outcome.input);
    }
    json["input"] = outcome.input->description;
  }
  if (result.method != Method::automatic) {
    json["method"] = to_string(result.method);
    json["device"] = to_string(result.device);
  }
  if (!result.layout.empty()) json["layout"] = result.layout;
  if (outcome.input && !result.prices.empty()) {
    json["prices"] = amounts_as_json(result.prices, *outcome.input);
  }
  add_extras(outcome, json);
  json["seconds"] = {{"read", outcome.read_seconds},
                     {"solve", result.seconds.solve},
                     {"upload", result.seconds.upload}};
  if (!result.message.empty()) json["message"] = result.message;
  return json_line(json);
}

std::string error_as_json(std::string_view message) {
  Json json = empty_result("error");
  json["message"] = message;
  return json_line(json);
}

}  // namespace coalix::cli
