// From the algorithms' terms (masks, values to maximise) back to the user's.
#pragma once

#include <coalix/solve.hpp>
#include <span>
#include <string>
#include <string_view>

#include "model/incumbents.hpp"

namespace coalix::detail {

/// Fills in the value, bound and coalitions of a result whose status is set.
/// Throws std::logic_error if the incumbents hold something that is no partition.
void report(const Incumbents& incumbents, const Source& source, const Options& options,
            Result& result);

/// Adding 0 turns −0 into 0.
inline double as_given(double value, Sense sense) { return sign_of(sense) * value + 0.0; }

inline std::string_view forbidding_value(Sense sense) {
  return sense == Sense::maximize ? "-inf" : "inf";
}

/// The sum of their values, as a result states it.
double total_of(std::span<const Coalition> coalitions);

Coalition as_given(const Part& part, const Source& source, Sense sense);

/// For a `top` that asks for more of these than a result holds.
std::string describe_no_room(std::size_t room, std::string_view things);

std::string describe_invalid(const Game& game, Sense sense, Part part);
std::string describe_invalid(std::string_view coalition, std::optional<std::size_t> line,
                             Sense sense, double value);
std::string describe_overflow(Sense sense);

}  // namespace coalix::detail
