// From the algorithms' terms (masks, values to maximise) back to the user's.
#pragma once

#include <coalix/solve.hpp>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "model/incumbents.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Fills in what did the work, and how long it has taken.
template <class AnyResult>
void report_work(const Planner& planner, AnyResult& result) {
  if constexpr (requires { result.method; }) result.method = planner.record.method;
  if constexpr (requires { result.layout; }) result.layout = planner.record.layout;
  result.device = planner.record.device;
  result.seconds = {planner.context.seconds(), planner.record.upload_seconds};
}

/// Needed where the ids of parts are not masks.
using MembersOf = std::function<std::vector<int>(const Part&)>;

/// Fills in the value, bound and coalitions of a result whose status is set.
/// Throws std::logic_error if the incumbents hold something that is no partition.
void report(const Incumbents& incumbents, const Source& source, const Options& options,
            Result& result, const MembersOf& members = {});

inline std::string_view forbidding_value(Sense sense) {
  return sense == Sense::maximize ? "-inf" : "inf";
}

/// The sum of their values, as a result states it.
double total_of(std::span<const Coalition> coalitions);

Coalition as_given(const Part& part, const Source& source, Sense sense);

std::string describe_invalid(const Game& game, Sense sense, Part part);
std::string describe_invalid(const Game& game, Sense sense, const InvalidCoalition& invalid);
std::string describe_invalid(std::string_view coalition, std::optional<std::size_t> line,
                             Sense sense, double value);
std::string describe_overflow(Sense sense);

}  // namespace coalix::detail
