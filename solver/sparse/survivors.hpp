#pragma once

#include <boost/dynamic_bitset.hpp>
#include <span>
#include <vector>

#include "device/backend.hpp"
#include "sparse/look_up.hpp"
#include "sparse/priced_columns.hpp"

namespace coalix::detail {

/// A survivor, cut down to what the search scans.
struct Option {
  Mask coalition;
  double loss;

  /// The loss for each member.
  [[nodiscard]] double share() const { return loss / size_of(coalition); }
};

/// The coalitions that a search may use, in the forms in which it needs them.
class Survivors {
 public:
  /// The priced must outlive them.
  Survivors(const PricedColumns& priced, const Selection& selection, int threads);

  int agents;
  SizeBounds sizes;
  LookUp look_up;
  /// By rising share.
  std::span<const Option> options;
  /// For each agent, the options that do without it.
  std::vector<boost::dynamic_bitset<>> without;

 private:
  Buffer<Option> storage_;
};

}  // namespace coalix::detail
