#include "api/member_values.hpp"

#include <algorithm>

#include "model/wide_list.hpp"

namespace coalix::detail {

MemberValues::MemberValues(const Game& game, const Options& options, Planner& planner)
    : sense_(sense_of(options)),
      rules_(game.agents(), options),
      view_(GameAccess::source(game), kNoRules, planner.context),
      fetched_(view_.source().home() == Home::gpu ? planner.within_reach(view_.source(), sense_)
                                                  : nullptr),
      source_(fetched_ ? *fetched_ : view_.source()) {
  if (const WideList* list = source_.wide_list()) listed_ = list->best_columns(sense_);
}

const Source* MemberValues::by_masks() const {
  const bool is_wide = source_.is_wide() || source_.wide_list() != nullptr;
  return is_wide || source_.is_costly() ? nullptr : &view_.source();
}

std::optional<Column> MemberValues::row_of(std::span<const int> members) const {
  const auto all = listed_.all();
  const auto found = std::ranges::lower_bound(all, members, std::ranges::lexicographical_compare,
                                              &Column::members);
  if (found == all.end() || !std::ranges::equal((*found).members, members)) return std::nullopt;
  return *found;
}

std::optional<std::size_t> MemberValues::line(std::span<const int> members) const {
  if (const Source* source = by_masks()) return source->line(mask_of(members), sense_);
  const std::optional<Column> row = row_of(members);
  return row ? std::optional<std::size_t>(row->id) : std::nullopt;
}

double MemberValues::operator()(std::span<const int> members) const {
  double value = kForbidden;
  if (source_.wide_list() != nullptr) {
    if (const std::optional<Column> row = row_of(members)) value = row->value;
  } else if (!withholds(members)) {
    value = source_.value_of(members, sense_);
  }
  if (!(value <= kLargestValue)) throw InvalidCoalition({members.begin(), members.end()}, value);
  return value;
}

double MemberValues::if_allowed(std::span<const int> members) const {
  return rules_.breaches(members) == 0 ? (*this)(members) : kForbidden;
}

void MemberValues::along(std::span<const int> order, std::span<double> values) const {
  if (by_masks() != nullptr) {
    std::vector<Mask> masks;
    for (Mask joined = 0; const int agent : order) masks.push_back(joined |= bit(agent));
    source_.gather(masks, sense_, values.data());
    return;
  }
  std::vector<int> joined;
  for (const int agent : order) {
    joined.insert(std::ranges::upper_bound(joined, agent), agent);
    values[joined.size() - 1] = (*this)(joined);
  }
}

}  // namespace coalix::detail
