// Lists of allowed coalitions among any number of agents.
#pragma once

#include <coalix/game.hpp>
#include <cstddef>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "model/source.hpp"

namespace coalix::detail {

struct Row {
  /// In increasing order.
  std::span<const int> members;
  double value = 0;
  std::size_t line = 0;
};

/// Coalitions with their values, end to end: 24 bytes for each, and 4 for each member.
class Rows {
 public:
  /// The members may come in any order, but none twice. An empty coalition is left out.
  void add(std::span<const int> members, double value, std::size_t line);

  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// Of all rows together.
  [[nodiscard]] std::size_t members() const { return members_.size(); }

  /// Valid until the next `add`.
  [[nodiscard]] Row operator[](std::size_t i) const {
    return {{members_.data() + starts_[i], starts_[i + 1] - starts_[i]}, values_[i], lines_[i]};
  }

  [[nodiscard]] auto all() const {
    return std::views::iota(std::size_t{0}, size()) |
           std::views::transform([this](std::size_t i) { return (*this)[i]; });
  }

 private:
  std::vector<std::size_t> starts_ = {0};
  std::vector<int> members_;
  std::vector<double> values_;
  std::vector<std::size_t> lines_;
};

/// A list with too many agents for masks, so it cannot be read by the cube.
/// Of several rows for one coalition the best counts, and of equal ones the first.
class WideList final : public Source {
 public:
  WideList(int agents, const Rows& rows);

  [[nodiscard]] const WideList* wide_list() const override { return this; }

  /// Every row that was given, with its value as given. Ordered by members, then by line.
  [[nodiscard]] const Rows& rows() const { return rows_; }

  /// The row that counts for each coalition, in the same order, with its value to maximise.
  /// A NaN outranks any number, so that it cannot pass unnoticed.
  [[nodiscard]] Rows best_rows(Sense sense) const;

 private:
  Rows rows_;
};

/// The game that allows only these coalitions, whose members are indices into `names`.
/// Its source is a ListSource for up to kMaxAgents agents, and a WideList for more.
Game list_game(std::vector<std::string> names, const Rows& rows);

}  // namespace coalix::detail
