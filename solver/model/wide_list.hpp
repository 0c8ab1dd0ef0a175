// Lists of allowed coalitions among any number of agents.
#pragma once

#include <coalix/game.hpp>
#include <cstddef>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "model/columns.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// A list with too many agents for masks, so it cannot be read by the cube.
/// Of several columns for one coalition the best counts, and of equal ones the first.
class WideList final : public Source {
 public:
  WideList(int agents, const Columns& columns);

  [[nodiscard]] const WideList* wide_list() const override { return this; }

  /// Every column that was given, with its value as given and its line for an id. Ordered by
  /// members, then by line.
  [[nodiscard]] const Columns& columns() const { return columns_; }

  /// The column that counts for each coalition, in the same order, with its value to maximise.
  /// A NaN outranks any number, so that it cannot pass unnoticed.
  [[nodiscard]] Columns best_columns(Sense sense) const;

 private:
  Columns columns_;
};

/// The game that allows only these coalitions, whose members are indices into `names`.
/// Its source is a ListSource for up to kMaxAgents agents, and a WideList for more.
Game list_game(std::vector<std::string> names, const Columns& columns);

}  // namespace coalix::detail
