#pragma once

#include <coalix/tables.hpp>
#include <cstddef>
#include <memory>
#include <optional>

#include "model/table.hpp"

namespace coalix::detail {

/// What a Tables holds.
struct TableStack {
  /// The others follow it at once, and are laid out alike. On a GPU they are aligned, in binary
  /// order and of a type that is a Number.
  Table first;
  std::size_t count = 0;
  /// The GPU in whose memory they lie, if they do.
  std::optional<int> gpu = {};

  /// So many tables, starting with number `index`.
  [[nodiscard]] TableStack from(std::size_t index, std::size_t tables) const {
    const std::size_t length = bit(first.agents) - (first.has_empty ? 0 : 1);
    Table table = first;
    table.data = static_cast<const std::byte*>(first.data) + index * length * first.type.bytes;
    return {std::move(table), tables, gpu};
  }

  /// The way in and out of a Tables, for the library's own code.
  [[nodiscard]] Tables wrap() const { return Tables(std::make_shared<TableStack>(*this)); }
  static const TableStack& of(const Tables& tables) { return *tables.stack_; }
};

}  // namespace coalix::detail
