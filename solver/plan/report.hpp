// From the algorithms' terms (masks, values to maximise) back to the user's.
#pragma once

#include <coalix/solve.hpp>
#include <span>
#include <string>
#include <string_view>

#include "model/partition.hpp"

namespace coalix::detail {

/// Fills in the value, bound and coalitions of a result whose status is set.
/// Throws std::logic_error if the findings hold something that is no partition.
void report(const Findings& findings, const Source& source, const Options& options, Result& result);

/// Adding 0 turns −0 into 0.
inline double as_given(double value, Sense sense) { return sign_of(sense) * value + 0.0; }

inline std::string_view forbidding_value(Sense sense) {
  return sense == Sense::maximize ? "-inf" : "inf";
}

/// The sum of their values, as a result states it.
double total_of(std::span<const Coalition> coalitions);

Coalition as_given(const Part& part, const Source& source, Sense sense);

/// "the time limit came before the `goal`".
std::string describe_stop(Status status, std::string_view goal);

/// For a `top` that asks for more of these than a result holds.
std::string describe_no_room(std::size_t room, std::string_view things);

std::string describe_invalid(const Game& game, Sense sense, Part part);
std::string describe_invalid(std::string_view coalition, std::optional<std::size_t> line,
                             Sense sense, double value);
std::string describe_overflow(Sense sense);

}  // namespace coalix::detail
