// The level-by-level DP, which is the same for every layout and on both devices:
//
//   f(S) = max(v(S), max over splittings of f(T) + f(S − T))
//
// A level is all sets of one size, and reads only smaller sets. The highest member of S always
// stays in the second part, so no splitting is tried twice. The empty T comes up once for each S,
// and loses, because the empty set's entry is the worst score while the DP runs.
#pragma once

#include <coalix/layouts/mask.hpp>
#include <cstdint>

namespace coalix::detail {

/// One thread's splittings of `set`: the first part is `fixed` plus any subset of `free`.
struct Share {
  std::uint32_t set = 0;
  std::uint32_t fixed = 0;
  std::uint32_t free = 0;
};

/// How a level's splittings are shared out. Of a set's members, from the lowest up:
///
///   | lane bits | loop bits | piece bits | the highest |
///
/// Lanes take the lowest, so that the loads of a warp fall as close together as they can.
/// Pieces make many units of work from the few large sets of the top levels.
struct Level {
  int lane_bits = 0;
  int loop_bits = 0;
  int piece_bits = 0;

  /// `sets` sets of `size` members. Pieces are cut until there are `wanted_threads` threads'
  /// worth, and no loop is longer than 2^max_loop_bits.
  static constexpr Level plan(int size, std::uint64_t sets, int max_lane_bits, int max_loop_bits,
                              std::uint64_t wanted_threads) {
    Level level;
    level.lane_bits = size - 1 < max_lane_bits ? size - 1 : max_lane_bits;
    level.loop_bits = size - 1 - level.lane_bits;
    while (level.loop_bits > max_loop_bits ||
           (level.loop_bits > 2 && sets << (level.lane_bits + level.piece_bits) < wanted_threads)) {
      --level.loop_bits;
      ++level.piece_bits;
    }
    return level;
  }

  [[nodiscard]] COALIX_HOST_DEVICE Share share(std::uint32_t set, std::uint32_t piece,
                                               std::uint32_t lane) const {
    Share share{set, 0, 0};
    std::uint32_t rest = set;
    const auto take = [&rest] {
      const std::uint32_t member = rest & -rest;
      rest ^= member;
      return member;
    };
    for (int i = 0; i < lane_bits; ++i) share.fixed |= take() & -(lane >> i & 1);
    for (int i = 0; i < loop_bits; ++i) share.free |= take();
    for (int i = 0; i < piece_bits; ++i) share.fixed |= take() & -(piece >> i & 1);
    return share;
  }
};

/// The best of `best` and the share's splittings, where entry(coalition) loads from the table.
/// Four splittings go together, which puts eight loads in flight.
template <class Score, class Entry>
COALIX_HOST_DEVICE Score best_splitting(Share share, const Entry& entry, Score best) {
  const auto split = [&](std::uint32_t first) { return entry(first) + entry(share.set ^ first); };
  const auto larger = [](Score x, Score y) { return x > y ? x : y; };
  const std::uint32_t a = share.free & -share.free;
  const std::uint32_t b = (share.free ^ a) & -(share.free ^ a);
  if (b == 0) {
    best = larger(best, split(share.fixed));
    return a == 0 ? best : larger(best, split(share.fixed | a));
  }
  const std::uint32_t others = share.free ^ a ^ b;
  std::uint32_t part = 0;
  do {
    const std::uint32_t first = share.fixed | part;
    best = larger(best, larger(larger(split(first), split(first | a)),
                               larger(split(first | b), split(first | a | b))));
    part = next_subset(part, others);
  } while (part != 0);
  return best;
}

}  // namespace coalix::detail
