#pragma once

#include <bit>
#include <cstdint>

#include "device/tiling.hpp"

namespace coalix::detail {

/// The widest target takes five bits for its lanes and four for its registers.
constexpr int kMinTileBits = 9;

/// Tiles of 32 KiB. Each further bit spreads a shuffle over half as many steps again, but past
/// this size the operands leave the L1 cache, and the workspace the L2, for no net gain.
template <class Score>
constexpr int kMaxTileBits = 15 - std::countr_zero(sizeof(Score));

/// The scores that `convolve_tiles` needs: two pairs of operands, and up to eight tiles of maxima.
constexpr std::uint64_t tile_workspace(int tile_bits) { return 12 * bit(tile_bits); }

/// Does one work item on the best vector unit there is, and leaves its output tile at the start
/// of `workspace`. All three arrays are aligned for any vector.
template <class Score>
void convolve_tiles(const Score* a, const Score* b, const WorkItem& item, int tile_bits,
                    Score* workspace);

}  // namespace coalix::detail
