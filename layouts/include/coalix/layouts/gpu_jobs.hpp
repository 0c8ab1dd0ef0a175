// What the library asks of a layout's GPU kernels. Every pointer is into GPU memory.
#pragma once

#include <coalix/layouts/level.hpp>
#include <cstdint>

namespace coalix::detail {

/// Copies every entry from the natural order into a layout's, or back.
template <class Score>
struct GpuPermutation {
  const void* layout;
  Score* natural;
  Score* table;
  std::uint64_t count;
  bool back;
  void* stream;
};

/// Some units of a level's work. A unit is one piece of one set, for a block or for a thread.
/// Units run through all sets before the next piece, because neighbouring sets read much the same.
template <class Score>
struct GpuLevel {
  const void* layout;
  Score* table;
  unsigned long long texture;  ///< over the table, for Load::texture
  Score worst;
  Level level;
  const std::uint32_t* sets;
  std::uint32_t set_count;
  std::uint32_t first_set;
  std::uint32_t first_piece;
  std::uint32_t units;
  bool unit_is_block;
  int block_size;
  void* stream;
};

}  // namespace coalix::detail
