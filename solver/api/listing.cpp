#include "api/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>

#include "device/enumerable.hpp"
#include "device/ruled_view.hpp"
#include "model/wide_list.hpp"

namespace coalix::detail {
namespace {

/// A game that is no list becomes one for HiGHS if it has no more coalitions than this.
constexpr int kMostColumnBits = 20;

constexpr std::size_t kColumnsPerPoll = 1 << 16;

std::vector<Mask> coalitions_up_to(int max_size, const Source& source) {
  if (source.home() == Home::gpu) {
    throw InputError("HiGHS cannot read a table in GPU memory; choose another method");
  }
  const SmallCoalitions all(source.agents(), std::min(max_size, source.agents()));
  if (all.count() > bit(kMostColumnBits)) {
    throw InputError(fmt::format(
        "the method mip lists at most 2^{0} coalitions, which is {0} agents, or more with a limit "
        "on their size, and this game has {1}; lower max-size, or choose the method auto",
        kMostColumnBits, all.count()));
  }
  std::vector<Mask> coalitions(all.count());
  for (std::size_t j = 0; j < coalitions.size(); ++j) all.list(j, 1, &coalitions[j]);
  return coalitions;
}

}  // namespace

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
