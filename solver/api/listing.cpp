#include "api/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>

#include "device/enumerable.hpp"
#include "device/ruled_view.hpp"
#include "model/incumbents.hpp"
#include "model/wide_list.hpp"

namespace coalix::detail {
namespace {

/// A game that is no list becomes one for HiGHS if it has no more coalitions than this.
constexpr int kMostColumnBits = 20;

constexpr std::size_t kColumnsPerPoll = 1 << 16;

void require_few_coalitions(const WideRules& rules) {
  if (has_few_coalitions(rules)) return;
  throw InputError(
      fmt::format("this has to list the coalitions, at most 2^{0}, which is {0} agents, or more "
                  "with a limit on their size; lower max-size, or solve it by the method auto",
                  kMostColumnBits));
}

/// Calls visit() with each coalition of an allowed size that has these members and higher ones.
void for_each_extension(const WideRules& rules, std::vector<int>& members, const auto& visit) {
  const auto size = static_cast<int>(members.size());
  if (size >= rules.min_size) visit();
  const int end = size < rules.max_size ? rules.agents - std::max(0, rules.min_size - size - 1) : 0;
  for (int agent = members.empty() ? 0 : members.back() + 1; agent < end; ++agent) {
    members.push_back(agent);
    for_each_extension(rules, members, visit);
    members.pop_back();
  }
}

std::vector<Mask> coalitions_up_to(int max_size, const Source& source) {
  if (source.home() == Home::gpu) {
    throw InputError("HiGHS cannot read a table in GPU memory; choose another method");
  }
  require_few_coalitions(WideRules(source.agents(), {.max_size = max_size}));
  const SmallCoalitions all(source.agents(), std::min(max_size, source.agents()));
  std::vector<Mask> coalitions(all.count());
  for (std::size_t j = 0; j < coalitions.size(); ++j) all.list(j, 1, &coalitions[j]);
  return coalitions;
}

}  // namespace

bool has_few_coalitions(const WideRules& rules) {
  double count = 0;
  double of_size = 1;
  for (int size = 1; size <= rules.max_size; ++size) {
    of_size = of_size * (rules.agents - size + 1) / size;
    if (size >= rules.min_size) count += of_size;
  }
  return count <= std::ldexp(1, kMostColumnBits);
}

Game listed_game(const Game& game, const Source& source, const Options& options,
                 const std::function<void()>& poll) {
  const WideRules rules(game.agents(), options);
  require_few_coalitions(rules);
  const Sense sense = sense_of(options);
  Columns columns;
  std::vector<int> members;
  std::size_t seen = 0;
  for_each_extension(rules, members, [&] {
    if (++seen % kColumnsPerPoll == 0) poll();
    if (rules.breaches(members) > 0) return;
    const double value = source.value_of(members, sense);
    if (!(value <= kLargestValue)) throw InvalidCoalition(members, value);
    columns.add(members, as_given(value, sense), columns.size() + 1);
  });
  return list_game(game.names(), columns);
}

Columns listed_columns(const Source& source, const Options& options,
                       const std::function<void()>& poll) {
  const Sense sense = sense_of(options);
  if (const WideList* wide = source.wide_list()) return wide->best_columns(sense);
  const bool is_list = source.listed() != nullptr;
  const std::vector<Mask> coalitions =
      is_list ? *source.listed() : coalitions_up_to(options.max_size.value_or(kMaskBits), source);
  Columns columns;
  std::vector<double> values;
  for (std::span rest(coalitions); !rest.empty(); rest = rest.subspan(values.size())) {
    if (!is_list) poll();
    values.resize(std::min(rest.size(), kColumnsPerPoll));
    source.gather(rest.first(values.size()), sense, values.data());
    for (std::size_t j = 0; j < values.size(); ++j) {
      columns.add(members_of(rest[j]), values[j], source.line(rest[j], sense).value_or(0));
    }
  }
  return columns;
}

std::optional<std::size_t> line_of(const Column& column, const Source& source, Sense sense) {
  return source.wide_list() != nullptr ? column.id : source.line(mask_of(column.members), sense);
}

}  // namespace coalix::detail
