// All that evolution asks of a GPU: to run many searches of pair weights at once, one to a warp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "device/chain/shapes.hpp"
#include "model/species.hpp"

namespace coalix::detail {

/// A partition has a fixed number of slots for its coalitions, and some may be empty.
using Slot = std::uint16_t;

/// Weights are read so many at a time.
constexpr int kWeightsPerLoad = 4;

/// A matrix of the weights between units. Its stride is a multiple of kWeightsPerLoad.
struct ChainGraph {
  std::span<const float> weights;
  int units = 0;
  int stride = 0;
  bool limits_shapes = false;
  Shapes shapes;
  /// For each breach of a rule.
  float penalty = 0;

  /// What a chain needs for its pulls, loads and labels. It keeps the next one aligned.
  [[nodiscard]] COALIX_HOST_DEVICE std::size_t chain_bytes(std::size_t slots) const {
    return (slots * (stride + shapes.width()) * sizeof(float) + units * sizeof(Slot) + 15) / 16 *
           16;
  }

  /// A warp's time to add a row to the pulls, and to rate a move for each lane, in nanoseconds.
  [[nodiscard]] COALIX_HOST_DEVICE int move_work() const { return 750 + 5 * stride / 4; }
  [[nodiscard]] COALIX_HOST_DEVICE int rating_work(int slots, bool is_ruled) const {
    return 375 + slots * (is_ruled ? 375 * shapes.width() : 25);
  }
};

/// One search. Its temperature falls from `hot` to `cold` over so much work.
struct ChainTask {
  Species species = Species::reheat;
  float hot = 0;
  float cold = 0;
  int work = 0;
  std::uint64_t seed = 0;
};

struct ChainOutcome {
  double value = 0;
  int breaches = 0;
};

/// Searches with so many slots each. For each, `labels` holds a parent's slots and then a mate's.
/// The child takes the parent's place.
struct ChainBatch {
  int slots = 0;
  std::span<ChainTask> tasks;
  std::span<Slot> labels;
  std::span<ChainOutcome> outcomes;

  [[nodiscard]] COALIX_HOST_DEVICE std::span<Slot> parents_of(std::size_t task) const {
    const std::size_t length = labels.size() / tasks.size();
    return labels.subspan(task * length, length);
  }
};

class Chains {
 public:
  Chains() = default;
  Chains(const Chains&) = delete;
  Chains& operator=(const Chains&) = delete;
  virtual ~Chains() = default;

  /// How many searches with so many slots run at once.
  [[nodiscard]] virtual std::size_t width(int slots) const = 0;

  /// The batch is in main memory.
  virtual void run(const ChainBatch& batch) = 0;
};

}  // namespace coalix::detail
