#pragma once

#include <cstdint>

#include "dp/tiling.hpp"

namespace coalix::detail {

/// The widest target takes four bits for its lanes and four for its registers.
constexpr int kMinTileBits = 8;

/// Tiles of 16 KiB, so that both operands stay in the L1 cache.
template <class Score>
constexpr int kMaxTileBits = sizeof(Score) == 4 ? 12 : 11;

/// The scores that `convolve_tiles` needs: two operands, and up to six tiles of maxima.
constexpr std::uint64_t tile_workspace(int tile_bits) { return 8 * bit(tile_bits); }

/// Does one work item on the best vector unit there is, and leaves its output tile at the start
/// of `workspace`. All three arrays are aligned for any vector.
void convolve_tiles(const std::int32_t* a, const std::int32_t* b, const WorkItem& item,
                    int tile_bits, std::int32_t* workspace);
void convolve_tiles(const double* a, const double* b, const WorkItem& item, int tile_bits,
                    double* workspace);

}  // namespace coalix::detail
