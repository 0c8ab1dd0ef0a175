// The part of a check that needs only the claimed coalitions' values.
#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "reference/claim.hpp"
#include "reference/subject.hpp"

namespace coalix::reference {

/// The claim is false. The message says why.
struct Refuted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A partition into allowed coalitions.
struct Appraisal {
  std::vector<Mask> coalitions;
  Wide value = 0;
  Wide magnitude = 0;

  /// Whether whole values add up without rounding.
  [[nodiscard]] bool is_exact() const { return magnitude < 0x1p53L; }
};

/// Nothing if a coalition is not allowed.
std::optional<Appraisal> appraise(const Subject& game, std::vector<Mask> partition);

/// A claim that agrees with itself, in the game's terms.
struct Statement {
  Claim::Kind kind = Claim::Kind::unfinished;
  std::optional<Appraisal> partition = {};
  std::optional<Wide> bound = {};
  /// One for each agent, or none.
  std::vector<double> prices = {};
};

/// Checks the names, the partition, its values, and that the status and the bound go with them.
/// Throws Refuted.
Statement examine(const Subject& game, const Claim& claim);

}  // namespace coalix::reference
