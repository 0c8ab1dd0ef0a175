#pragma once

#include <coalix/solve.hpp>
#include <memory>
#include <span>

#include "device/ruled_view.hpp"
#include "model/columns.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Any game's values by members, to maximise and before the rules. But a costly function has none
/// for a coalition that they forbid. The arguments must outlive it.
class MemberValues {
 public:
  MemberValues(const Game& game, const Options& options, Planner& planner);

  /// The members are in rising order. Throws InvalidCoalition.
  [[nodiscard]] double operator()(std::span<const int> members) const;

  /// The same, or kForbidden if the rules forbid it.
  [[nodiscard]] double if_allowed(std::span<const int> members) const;

  /// The game's, unless it goes only by members.
  [[nodiscard]] const Source* by_masks() const;

  /// Whether a costly function is not asked for it.
  [[nodiscard]] bool withholds(std::span<const int> members) const {
    return source_.is_costly() && rules_.breaches(members) != 0;
  }

  /// The host can read it, and a stop is heeded between slow calls.
  [[nodiscard]] const Source& source() const { return source_; }

  /// Of a wide list: the best row for each coalition, with its line for an id.
  [[nodiscard]] const Columns& listed() const { return listed_; }

  /// Where the game's list has it, if it has one.
  [[nodiscard]] std::optional<std::size_t> line(std::span<const int> members) const;

  /// Of the first member in this order, of the first two, and so on.
  void along(std::span<const int> order, std::span<double> values) const;

 private:
  [[nodiscard]] std::optional<Column> row_of(std::span<const int> members) const;

  Sense sense_;
  WideRules rules_;
  RuledView view_;
  std::unique_ptr<Source> fetched_;
  const Source& source_;
  Columns listed_;
};

}  // namespace coalix::detail
