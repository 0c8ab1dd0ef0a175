#pragma once

#include <boost/dynamic_bitset.hpp>
#include <span>
#include <vector>

#include "base/memory.hpp"
#include "sparse/look_up.hpp"
#include "sparse/priced_columns.hpp"

namespace coalix::detail {

/// A coalition that has survived pruning, cut down to what the search scans.
struct Survivor {
  Mask members;
  double loss;

  /// The loss for each member.
  [[nodiscard]] double share() const { return loss / size_of(members); }
};

/// The coalitions that a search may use, in the forms in which it needs them.
class Survivors {
 public:
  /// The priced columns must outlive them.
  Survivors(const PricedColumns& priced, const Selection& selection, int threads);

  int agents;
  const LossGauge& gauge;
  SizeBounds sizes;
  LookUp look_up;
  /// By rising share.
  std::span<const Survivor> options;
  /// For each agent, the options that do without it.
  std::vector<boost::dynamic_bitset<>> without;

 private:
  Buffer<Survivor> storage_;
};

}  // namespace coalix::detail
