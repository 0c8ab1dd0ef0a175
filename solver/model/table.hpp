#pragma once

#include <bit>
#include <coalix/game.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "model/source.hpp"

namespace coalix::detail {

enum class Order : std::uint8_t {
  binary,  ///< by mask: 1, 2, 12, 3, 13, 23, 123
  size,    ///< by size, then as in a dictionary: 1, 2, 3, 12, 13, 23, 123
};

/// An array with a number for every coalition.
struct Table {
  const void* data = nullptr;  ///< need not be aligned
  NumberType type = {};
  std::endian endian = std::endian::native;
  int agents = 0;
  Order order = Order::binary;
  bool has_empty = true;                   ///< whether it starts with the empty coalition
  std::shared_ptr<const void> owner = {};  ///< keeps `data` alive
};

/// Floats of 4 or 8 bytes, and integers of 1, 2, 4 or 8.
bool is_supported(NumberType type);

/// Views a table in host memory without copying it.
std::shared_ptr<const Source> table_source(Table table);

/// n, for a count of 2^n. Throws InputError for any other.
int agents_of_table(std::size_t count);

}  // namespace coalix::detail
