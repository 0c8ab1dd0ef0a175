#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "device/scoring.hpp"

namespace coalix::detail {

/// How the bits of a tile are dealt out. From the lowest up:
///
///   | pack bits | lane bits | outer register bits |
///
/// A pack is the 16 bytes that a thread loads at once. Having the lane bits next makes a warp's
/// loads fall within 512 bytes, so a tile needs no padding and arrives in one bulk copy.
template <class Score>
struct TileShape {
  /// What a register holds: a score, or two 16-bit ones from the same place in two tiles.
  using Word = std::conditional_t<kIsShort<Score>, std::uint32_t, Score>;

  /// 3^5 = 243 of the 256 threads have work of their own.
  static constexpr int kLaneBits = 5;
  static constexpr int kThreads = 256;
  /// Two blocks on a multiprocessor hide each other's waits, and leave a thread 128 registers:
  /// 64 for its maxima, 36 for operands.
  static constexpr int kBlocksPerMultiprocessor = 2;
  static constexpr int kOuterBits = 4;
  static constexpr int kPackBits = sizeof(Word) == 4 ? 2 : 1;

  static constexpr int kBits = kPackBits + kLaneBits + kOuterBits;
  static constexpr int kPackSize = 1 << kPackBits;
  static constexpr int kPacks = 1 << (kLaneBits + kOuterBits);

  struct alignas(16) Pack {
    std::array<Word, kPackSize> words;
  };

  /// In shared memory.
  struct Pair {
    std::array<Pack, kPacks> first;
    std::array<Pack, kPacks> second;
  };
};

}  // namespace coalix::detail
