#include "plan/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "model/text.hpp"

namespace coalix {
namespace detail {
namespace {

/// Adding 0 turns −0 into 0.
double as_given(double value, Sense sense) { return sign_of(sense) * value + 0.0; }

std::string_view forbidding_value(Sense sense) { return sense == Sense::maximize ? "-inf" : "inf"; }

void check_is_partition(const Partition& partition, int agents) {
  Mask covered = 0;
  int members = 0;
  for (const Part& part : partition.parts) {
    covered |= part.coalition;
    members += size_of(part.coalition);
  }
  if (covered != first_agents(agents) || members != agents) {
    throw std::logic_error("the coalitions that were found do not partition the agents");
  }
}

}  // namespace

void report(const Findings& findings, const Source& source, Sense sense, Result& result) {
  if (result.status != Status::infeasible && result.method != Method::automatic &&
      std::isfinite(findings.bound)) {
    result.bound = as_given(findings.bound, sense);
  }
  if (findings.prices && result.status != Status::infeasible) {
    for (int i = 0; i < source.agents(); ++i) {
      result.prices.push_back(as_given(findings.prices->of_agent[i], sense));
    }
  }
  if (!findings.best) return;
  check_is_partition(*findings.best, source.agents());
  result.value = as_given(findings.best->value().rounded(), sense);
  if (result.status == Status::optimal) result.bound = result.value;
  for (const Part& part : findings.best->parts) {
    Coalition& coalition = result.coalitions.emplace_back();
    for (Mask rest = part.coalition; rest != 0; rest &= rest - 1) {
      coalition.members.push_back(lowest_agent(rest));
    }
    coalition.value = as_given(part.value, sense);
    coalition.line = source.line(part.coalition, sense);
  }
  std::ranges::sort(result.coalitions, {}, &Coalition::members);
}

std::string describe_invalid(std::string_view coalition, std::optional<std::size_t> line,
                             Sense sense, double value) {
  const std::string subject =
      fmt::format("{}the value of {}", line ? fmt::format("line {}: ", *line) : "", coalition);
  if (std::isnan(value)) {
    return fmt::format("{} is NaN; give it a number, or {} to forbid the coalition", subject,
                       forbidding_value(sense));
  }
  if (std::isinf(value)) {
    return fmt::format("{} is {}, so nothing could beat it; when {}, {} forbids a coalition",
                       subject, as_given(value, sense),
                       sense == Sense::maximize ? "maximising" : "minimising",
                       forbidding_value(sense));
  }
  return fmt::format("{} is {}, and sums of values beyond {} can overflow; scale the values down",
                     subject, as_given(value, sense), as_given(kLargestValue, sense));
}

std::string describe_invalid(const Game& game, Sense sense, Part part) {
  return describe_invalid(format_coalition(part.coalition, game.names()),
                          GameAccess::source(game).line(part.coalition, sense), sense, part.value);
}

std::string describe_overflow(Sense sense) {
  return fmt::format(
      "the best partition's sum overflows a double; scale the values down, or write {} to forbid a "
      "coalition",
      forbidding_value(sense));
}

}  // namespace detail

std::string_view to_string(Device device) {
  switch (device) {
    case Device::automatic: return "auto";
    case Device::cpu: return "cpu";
    case Device::gpu: return "gpu";
  }
  return {};
}

std::string_view to_string(Method method) {
  switch (method) {
    case Method::automatic: return "auto";
    case Method::dp: return "dp";
    case Method::prune: return "prune";
    case Method::mip: return "mip";
  }
  return {};
}

std::string_view to_string(Status status) {
  switch (status) {
    case Status::optimal: return "optimal";
    case Status::infeasible: return "infeasible";
    case Status::time_limit: return "time_limit";
    case Status::interrupted: return "interrupted";
    case Status::memory_limit: return "memory_limit";
    case Status::no_device: return "no_device";
  }
  return {};
}

std::string_view version() { return COALIX_VERSION; }

}  // namespace coalix
