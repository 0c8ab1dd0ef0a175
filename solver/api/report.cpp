#include "api/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "device/ruled_view.hpp"

namespace coalix {
namespace detail {
namespace {

void check_is_partition(std::span<const Coalition> coalitions, int agents) {
  std::vector<int> places(agents);
  for (const Coalition& coalition : coalitions) {
    for (const int agent : coalition.members) ++places.at(agent);
  }
  if (std::ranges::count(places, 1) != agents) {
    throw std::logic_error("the coalitions that were found do not partition the agents");
  }
}

Alternative as_given(const Solution& partition, const Source& source, Sense sense,
                     const MembersOf& members) {
  Alternative given;
  for (const Part& part : partition.parts) {
    given.coalitions.push_back(members
                                   ? Coalition{members(part), detail::as_given(part.value, sense)}
                                   : detail::as_given(part, source, sense));
  }
  check_is_partition(given.coalitions, source.agents());
  std::ranges::sort(given.coalitions, {}, &Coalition::members);
  given.value = total_of(given.coalitions);
  return given;
}

}  // namespace

double total_of(std::span<const Coalition> coalitions) {
  Total total;
  for (const Coalition& coalition : coalitions) total += coalition.value;
  return total.rounded() + 0.0;
}

Coalition as_given(const Part& part, const Source& source, Sense sense) {
  return {members_of(part.id), as_given(part.value, sense), source.line(part.id, sense)};
}

void report(const Incumbents& incumbents, const Source& source, const Options& options,
            Result& result, const MembersOf& members) {
  const bool has_begun = result.method != Method::automatic || !incumbents.empty();
  if (result.status == Status::infeasible || !has_begun) return;
  const Sense sense = sense_of(options);
  for (const double price : incumbents.prices) result.prices.push_back(as_given(price, sense));
  double bound = incumbents.bound();
  if (!incumbents.empty()) {
    Alternative best = as_given(incumbents.best(), source, sense, members);
    result.value = best.value;
    result.coalitions = std::move(best.coalitions);
    const double value = sign_of(sense) * best.value;
    bound = result.status == Status::optimal ? value : std::max(bound, value);
  }
  if (std::isfinite(bound)) result.bound = as_given(bound, sense);
  if (!options.top) return;
  for (const Solution& ranked : incumbents.ranked()) {
    result.alternatives.push_back(as_given(ranked, source, sense, members));
  }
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
  return describe_invalid(format_coalition(part.id, game.names()),
                          GameAccess::source(game).line(part.id, sense), sense, part.value);
}

std::string describe_invalid(const Game& game, Sense sense, const InvalidCoalition& invalid) {
  return describe_invalid(format_some_agents(invalid.members, game.names()), {}, sense,
                          invalid.value);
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
    case Method::evolve: return "evolve";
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
    case Status::gap_limit: return "gap_limit";
  }
  return {};
}

std::string_view version() { return COALIX_VERSION; }

}  // namespace coalix
