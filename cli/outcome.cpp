#include "outcome.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "io/option_values.hpp"
#include "outcome_parts.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

void write_coalition(JsonWriter& json, const Coalition& coalition, const Input& input) {
  json.object([&] {
    json.field("members", names_of(coalition.members, input.names));
    json.field("value", coalition.value);
    if (coalition.line) json.field("line", static_cast<double>(*coalition.line));
  });
}

void write_coalitions(JsonWriter& json, const std::vector<Coalition>& coalitions,
                      const Input& input) {
  json.list(coalitions,
            [&](const Coalition& coalition) { write_coalition(json, coalition, input); });
}

bool has_partition(const Result& result) { return !std::isnan(result.value); }

bool has_payoffs(const Outcome& outcome) {
  return outcome.options.payoffs != Payoffs::none && outcome.input &&
         has_partition(outcome.result) &&
         outcome.result.payoffs.size() == outcome.input->names.size();
}

/// These keys are there even if the run did not get so far.
void write_payoffs(JsonWriter& json, const Outcome& outcome, const Input& input) {
  const Result& result = outcome.result;
  const auto write_by_agent = [&](std::string_view key, const std::vector<double>& amounts) {
    json.field_or_null(key, has_payoffs(outcome),
                       [&] { write_amounts(json, amounts, input.names); });
  };
  json.field("payoff_rule", word_for(kPayoffsWords, outcome.options.payoffs));
  write_by_agent("payoffs", result.payoffs);
  if (outcome.options.samples) write_by_agent("errors", result.errors);
  write_by_agent("alone", result.alone);
  json.field_or_null("tempted", result.tempted.has_value(), [&] {
    const Coalition tempted = result.tempted.value_or(Coalition{});
    json.object([&] {
      json.field("members", names_of(tempted.members, input.names));
      json.field("excess", result.excess);
    });
  });
  if (outcome.options.payoffs == Payoffs::shapley) return;
  json.field("epsilon", result.epsilon);
  json.field_or_null("stable", !std::isnan(result.epsilon), !result.blocking);
  json.field_or_null("blocking", result.blocking.has_value(),
                     [&] { write_coalition(json, result.blocking.value_or(Coalition{}), input); });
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

std::string alternatives_as_text(const Outcome& outcome, const Input& input,
                                 const std::function<void()>& poll) {
  const Result& result = outcome.result;
  std::vector<Line> lines;
  for (const Alternative& alternative : result.alternatives) {
    poll();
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

/// Nothing if `stability_as_text` names it.
std::string tempted_as_text(const Result& result, const Input& input) {
  if (!result.tempted || result.blocking) return {};
  return fmt::format("The most tempted to leave is {}, which would {} {}.\n",
                     coalition_as_text(*result.tempted, input), result.excess < 0 ? "lose" : "gain",
                     short_number(std::abs(result.excess)));
}

std::string_view rule_as_text(const Options& options) {
  if (options.payoffs == Payoffs::core) return "the least core";
  if (options.payoffs == Payoffs::nucleolus) return "the nucleolus";
  return options.samples ? "an estimate of the Shapley value within its coalition"
                         : "the Shapley value within its coalition";
}

std::string payoffs_as_text(const Outcome& outcome, const Input& input) {
  const Result& result = outcome.result;
  std::vector<Line> lines;
  lines.reserve(result.payoffs.size());
  for (std::size_t agent = 0; agent < result.payoffs.size(); ++agent) {
    const double alone = result.alone[agent];
    const bool has_error = !result.errors.empty() && !std::isnan(result.errors[agent]);
    lines.push_back(
        {short_number(result.payoffs[agent]),
         fmt::format("{} ({}{})", printable(input.names[agent]),
                     has_error ? fmt::format("standard error {:.2g}, ", result.errors[agent]) : "",
                     std::isnan(alone) ? "never alone" : "alone " + short_number(alone))});
  }
  return fmt::format("What each agent {}, by {}:\n{}{}{}",
                     outcome.options.minimize ? "pays" : "gets", rule_as_text(outcome.options),
                     aligned(lines),
                     std::isnan(result.epsilon) ? "" : stability_as_text(result, input),
                     tempted_as_text(result, input));
}

std::string shares_as_text(const Outcome& outcome, const Input& input) {
  const Result& result = outcome.result;
  if (!has_partition(result)) return {};
  const std::string_view noun = outcome.options.minimize ? "cost" : "value";
  return (result.coalitions.size() > 1
              ? fmt::format("The partition, with {} {}:\n{}", noun, text_number(result.value),
                            coalitions_as_text(result, input))
              : fmt::format("All together have the {} {}.\n", noun, text_number(result.value))) +
         (has_payoffs(outcome) ? payoffs_as_text(outcome, input) : "");
}

}  // namespace

std::string as_text(const Outcome& outcome, const std::function<void()>& poll) {
  const Result& result = outcome.result;
  if (!outcome.input) return {};
  std::string text = printable(outcome.input->description) + '\n';
  if (outcome.is_shared) return text + shares_as_text(outcome, *outcome.input);
  if (result.status == Status::infeasible) text += "The game is infeasible.\n";
  if (result.method == Method::automatic && !has_partition(result)) return text;

  // A limit may have come only after the partition was proved.
  const bool optimal = result.status == Status::optimal || result.bound == result.value;
  const std::string_view noun = outcome.options.minimize ? "cost" : "value";
  if (has_partition(result)) {
    text += fmt::format("{} partition{}, with {} {}:\n{}", optimal ? "The optimal" : "The best",
                        optimal ? "" : " so far", noun, text_number(result.value),
                        coalitions_as_text(result, *outcome.input));
  } else if (result.status != Status::infeasible) {
    text += "No partition was found yet.\n";
  }
  if (!result.alternatives.empty()) text += alternatives_as_text(outcome, *outcome.input, poll);
  if (has_payoffs(outcome)) text += payoffs_as_text(outcome, *outcome.input);
  if (!optimal && !std::isnan(result.bound)) {
    text += fmt::format("Bound: no partition has a {} {} {}.{}\n", noun,
                        outcome.options.minimize ? "below" : "above", text_number(result.bound),
                        gap_as_text(result.gap));
  }
  return text + effort_as_text(result);
}

std::string as_json(const Outcome& outcome, const std::function<void()>& poll) {
  const Result& result = outcome.result;
  const Input nobody;
  const Input& input = outcome.input ? *outcome.input : nobody;
  const bool answered =
      outcome.input && (has_partition(result) || result.status == Status::infeasible);
  CommonKeys keys = CommonKeys::of(outcome);
  if (outcome.options.minimize) keys.sense = "minimize";
  if (outcome.input) keys.agents = input.names.size();
  keys.layout = result.layout;

  JsonWriter json;
  const auto write_alternative = [&](const Alternative& alternative) {
    poll();
    json.object([&] {
      json.field("value", alternative.value);
      json.field("coalitions", [&] { write_coalitions(json, alternative.coalitions, input); });
    });
  };
  const auto write_answer = [&] {
    json.field_or_null("coalitions", answered,
                       [&] { write_coalitions(json, result.coalitions, input); });
  };
  return keys.line(json, write_answer, [&] {
    if (outcome.is_shared) json.field("shared", true);
    if (!result.prices.empty()) {
      json.field("prices", [&] { write_amounts(json, result.prices, input.names); });
    }
    if (outcome.options.top) {
      json.field_or_null("alternatives", answered,
                         [&] { json.list(result.alternatives, write_alternative); });
    }
    if (outcome.options.payoffs != Payoffs::none) write_payoffs(json, outcome, input);
  });
}

std::string failure_as_json(std::string_view command, std::string_view status,
                            std::string_view message, std::span<const std::string> notes) {
  JsonWriter json;
  const bool sells = command == "sell";
  const auto write_answer = [&] {
    if (sells) {
      for (const char* key : {"error", "first_come_value", "requests"}) json.field(key, nullptr);
    } else {
      json.field(command == "auction" ? "winners" : "coalitions", nullptr);
    }
  };
  const CommonKeys keys{.status = status, .message = message, .notes = notes, .is_search = !sells};
  return keys.line(json, write_answer, [] {});
}

}  // namespace coalix::cli
