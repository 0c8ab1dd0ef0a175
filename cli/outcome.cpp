#include "outcome.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/json.hpp"
#include "model/text.hpp"
#include "outcome_parts.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

Json coalition_as_json(const Coalition& coalition, const Input& input) {
  Json json{{"members", names_of(coalition.members, input.names)},
            {"value", json_number(coalition.value)}};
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
  json["payoffs"] = has_payoffs(outcome) ? amounts_as_json(result.payoffs, input.names) : Json();
  if (outcome.options.payoffs != Payoffs::core) return;
  json["epsilon"] = std::isfinite(result.epsilon) ? json_number(result.epsilon) : Json();
  json["stable"] = std::isnan(result.epsilon) ? Json() : Json(!result.blocking);
  json["blocking"] = result.blocking ? coalition_as_json(*result.blocking, input) : Json();
}

std::string coalition_as_text(const Coalition& coalition, const Input& input) {
  return set_as_text(coalition.members, input.names);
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
  return ranking_as_text(lines, "partition", result.status, outcome.options.top);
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
  return text + effort_as_text(result);
}

std::string as_json(const Outcome& outcome) {
  const Result& result = outcome.result;
  Json json = empty_result(to_string(result.status), "coalitions");
  json["sense"] = outcome.options.minimize ? "minimize" : "maximize";
  if (outcome.input) {
    json["agents"] = outcome.input->names.size();
    if (has_partition(result) || result.status == Status::infeasible) {
      json["coalitions"] = coalitions_as_json(result.coalitions, *outcome.input);
    }
    json["input"] = outcome.input->description;
  }
  if (!result.layout.empty()) json["layout"] = result.layout;
  if (outcome.input && !result.prices.empty()) {
    json["prices"] = amounts_as_json(result.prices, outcome.input->names);
  }
  add_extras(outcome, json);
  add_effort(result, outcome.read_seconds, json);
  return json_line(json);
}

std::string error_as_json(std::string_view command, std::string_view message) {
  Json json = empty_result("error", command == "auction" ? "winners" : "coalitions");
  json["message"] = message;
  return json_line(json);
}

}  // namespace coalix::cli
