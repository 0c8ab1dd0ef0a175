#pragma once

#include <cstdint>

#include "device/tiling.hpp"

namespace coalix::detail {

/// The widest target takes four bits for its lanes and four for its registers.
constexpr int kMinTileBits = 8;

/// Tiles of 32 KiB. Each further bit spreads a shuffle over half as many steps again, but past
/// this size the operands leave the L1 cache, and the workspace the L2, for no net gain.
template <class Score>
constexpr int kMaxTileBits = sizeof(Score) == 4 ? 13 : 12;

/// The scores that `convolve_tiles` needs: two pairs of operands, and up to six tiles of maxima.
constexpr std::uint64_t tile_workspace(int tile_bits) { return 10 * bit(tile_bits); }

/// Does one work item on the best vector unit there is, and leaves its output tile at the start
/// of `workspace`. All three arrays are aligned for any vector.
void convolve_tiles(const std::int32_t* a, const std::int32_t* b, const WorkItem& item,
                    int tile_bits, std::int32_t* workspace);
void convolve_tiles(const double* a, const double* b, const WorkItem& item, int tile_bits,
                    double* workspace);

}  // namespace coalix::detail
