// The loops of annealing on dense pair weights, on the best vector unit there is.
#pragma once

namespace coalix::detail {

/// Arrays have a multiple of this many entries.
constexpr int kPullLanes = 16;

/// A partition of some units, and how each is drawn to each coalition: by the sum of its weights to
/// the members. Past the last unit, `own` is infinite and the label is −1.
struct PullTable {
  /// A row for each coalition.
  float* pulls;
  /// Each unit's pull to its own coalition.
  float* own;
  const int* labels;
  int coalitions;
  int stride;
};

/// A change to unit i passes if it loses less than heat · noise[i].
struct Tolerance {
  float heat;
  const float* noise;
};

/// The first unit from `first` on whose best move passes, or `stride`. It may also go off alone.
int next_move(const PullTable& table, int first, const Tolerance& tolerance);

/// The same for a swap with `unit`, which has these weights.
int next_swap(const PullTable& table, int unit, const float* weights, int first,
              const Tolerance& tolerance);

/// Adds `sign` times a unit's weights to a coalition's pulls, and to its members' own.
void add_pulls(const PullTable& table, int coalition, const float* weights, float sign);

}  // namespace coalix::detail
