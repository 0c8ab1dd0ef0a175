#include "outcome.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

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

Json coalitions_as_json(const Result& result, const Input& input) {
  if (std::isnan(result.value) && result.status != Status::infeasible) return nullptr;
  Json list = Json::array();
  for (const Coalition& coalition : result.coalitions) {
    list.push_back(
        {{"members", names_of(coalition, input)}, {"value", json_number(coalition.value)}});
    if (coalition.line) list.back()["line"] = *coalition.line;
  }
  return list;
}

/// The shortest form that reads back the same, with a whole number in full.
std::string text_number(double number) { return fmt::format("{}", number); }

std::string coalitions_as_text(const Result& result, const Input& input) {
  std::size_t width = 0;
  for (const Coalition& coalition : result.coalitions) {
    width = std::max(width, text_number(coalition.value).size());
  }
  std::string text;
  for (const Coalition& coalition : result.coalitions) {
    text += fmt::format("  {:>{}}  {{{}}}\n", text_number(coalition.value), width,
                        printable(fmt::format("{}", fmt::join(names_of(coalition, input), ", "))));
  }
  return text;
}

}  // namespace

std::string as_text(const Outcome& outcome) {
  const Result& result = outcome.result;
  if (!outcome.input) return {};
  std::string text = printable(outcome.input->description) + '\n';
  if (result.method == Method::automatic) return text;

  const bool optimal = result.status == Status::optimal;
  const std::string_view noun = outcome.minimize ? "cost" : "value";
  if (result.status == Status::infeasible) {
    text += "The game is infeasible.\n";
  } else if (std::isnan(result.value)) {
    text += "No partition was found yet.\n";
  } else {
    text += fmt::format("{} partition{}, with {} {}:\n{}", optimal ? "The optimal" : "The best",
                        optimal ? "" : " so far", noun, text_number(result.value),
                        coalitions_as_text(result, *outcome.input));
  }
  if (!optimal && !std::isnan(result.bound)) {
    text += fmt::format("Bound: no partition has a {} {} {}.\n", noun,
                        outcome.minimize ? "below" : "above", text_number(result.bound));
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
  json["sense"] = outcome.minimize ? "minimize" : "maximize";
  json["value"] = json_number(result.value);
  json["bound"] = json_number(result.bound);
  if (outcome.input) {
    json["agents"] = outcome.input->names.size();
    json["coalitions"] = coalitions_as_json(result, *outcome.input);
    json["input"] = outcome.input->description;
  }
  if (result.method != Method::automatic) {
    json["method"] = to_string(result.method);
    json["device"] = to_string(result.device);
  }
  if (!result.layout.empty()) json["layout"] = result.layout;
  if (outcome.input && !result.prices.empty()) {
    for (std::size_t agent = 0; const std::string& name : outcome.input->names) {
      json["prices"][name] = json_number(result.prices[agent++]);
    }
  }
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
