// Which columns of a table hold a list of coalitions or of bids.
#pragma once

#include <optional>

#include "io/cells/records.hpp"
#include "io/read.hpp"

namespace coalix::detail {

struct ListLayout {
  /// It has no cells if there is no header. Titles come before `first_line`.
  Record header;
  std::size_t first_line = 1;
  /// Without it, each agent or good has a column.
  std::optional<std::size_t> members = {};
  std::size_t value = 0;
  std::optional<std::size_t> bidder = {};
  std::optional<std::size_t> id = {};
  /// Beside one good.
  std::optional<std::size_t> units = {};
  /// For requests.
  std::optional<std::size_t> probability = {};
  std::optional<std::size_t> period = {};

  /// Whether the column has one of these parts, other than the members.
  [[nodiscard]] bool is_beside_members(std::size_t i) const {
    return i == value || i == bidder || i == id || i == units || i == probability || i == period;
  }

  /// A row with more cells than this has been split wrongly.
  [[nodiscard]] std::size_t width() const {
    return std::max({header.cells.size(), members.value_or(0) + 1, value + 1});
  }
};

/// For a CellTable.
int rate_list_row(const Record& row);

/// Works from a table's first rows. Throws InputError if they leave a doubt.
ListLayout find_list_layout(Records rows, const ReadOptions& options);

}  // namespace coalix::detail
