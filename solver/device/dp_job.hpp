#pragma once

#include <cmath>
#include <coalix/layouts/runner.hpp>
#include <cstdint>
#include <string_view>

#include "model/rules.hpp"

namespace coalix::detail {

constexpr std::string_view kTiled = "tiled";

/// The knobs of the benchmark, at the settings that `solve` uses.
struct Tuning {
  /// Whether a block or a thread of the GPU takes each coalition, in the level-by-level DP.
  /// Threads are faster, because neighbouring coalitions then share an L1 cache.
  bool block_per_coalition = false;
  int block_size = 256;
  bool huge_pages = true;
  /// The scores of the tiled DP's first round: 16, 32, or 0 for those that suit the game.
  int first_bits = 0;
};

/// Which DP to run, and what it will take.
struct DpJob {
  int agents = 0;
  /// The layout that was asked for, if one was.
  const LayoutCode* layout = nullptr;
  Tuning tuning = {};
  CountRange count = {};

  /// Whether the table has a layer for each number of coalitions taken.
  [[nodiscard]] bool is_layered() const { return count.binds(agents); }

  [[nodiscard]] bool by_levels() const { return layout != nullptr && !layout->is_tiled(); }

  /// Levels try every splitting of every set. Stages try a third as many.
  [[nodiscard]] double splittings() const {
    if (by_levels()) return (std::pow(3.0, agents) + 1) / 2 - std::ldexp(1.0, agents);
    return agents > 0 ? (std::pow(3.0, agents - 1) - 1) * (is_layered() ? 0.75 : 0.5) : 0;
  }

  /// The same in the Context's unit of work, the tiled kernel's step.
  [[nodiscard]] double steps() const {
    return splittings() * (by_levels() ? kStepsALevelSplitting : 1);
  }

  /// Stages keep a score for half of the sets and a quarter of the coalitions, and layers double
  /// the first. Levels keep the whole table in two orders, and a list of one level's sets.
  [[nodiscard]] double scores() const {
    if (by_levels()) return std::ldexp(2, agents);
    return std::ldexp(is_layered() ? 1.25 : 0.75, agents);
  }

  template <class Score>
  [[nodiscard]] double bytes() const {
    return scores() * sizeof(Score) + (by_levels() ? std::ldexp(1.0, agents) : 0);
  }

  [[nodiscard]] bool may_be_short() const { return !by_levels() && tuning.first_bits != 32; }

  /// In the narrowest scores that it may use.
  [[nodiscard]] double least_bytes() const {
    return may_be_short() ? bytes<std::int16_t>() : bytes<std::int32_t>();
  }

  static constexpr double kStepsALevelSplitting = 30;
};

}  // namespace coalix::detail
