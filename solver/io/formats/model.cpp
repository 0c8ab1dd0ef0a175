// A set partitioning, packing or covering model in MPS or LP. A row is an agent or a good, and a
// variable a coalition or a bid. The variables' numbers, from 1, stand in for lines.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/book_draft.hpp"
#include "io/formats/formats.hpp"
#include "lp/model_file.hpp"

namespace coalix::detail {
namespace {

bool is_units(double number, double least) {
  return number >= least && number <= kMostUnits && number == std::floor(number);
}

bool packs(const ModelRow& row) { return row.limits.least <= 0 && is_units(row.limits.most, 0); }
bool covers(const ModelRow& row) {
  return is_units(row.limits.least, 1) && row.limits.most == kInfinity;
}

/// An auction's rows are all of the kind of its first.
void check_row(const ModelRow& row, const ModelFile& model, bool of_goods) {
  const auto [least, most] = row.limits;
  const bool is_cover = covers(model.rows.front());
  const bool partitions = least == 1 && most == 1;
  const bool is_good = is_cover ? covers(row) : packs(row);
  if (of_goods ? is_good : partitions) return;
  std::string_view hint = of_goods && partitions ? "; a model of such rows alone is a game" : "";
  if (!of_goods && (packs(row) || covers(row))) hint = "; a model of such rows alone is an auction";
  const std::string_view of_auction =
      is_cover ? "at least a whole number" : "at most a whole number";
  throw InputError(fmt::format("the row {} is from {} to {}, but must be {}{}", quote(row.name),
                               least, most, of_goods ? of_auction : "exactly 1", hint));
}

/// Whether no best solution needs it twice, whatever its own limit.
bool is_taken_once(const ModelColumn& column, const ModelFile& model) {
  const auto fills = [&](const auto& entry) {
    return 2 * entry.second > model.rows[entry.first].limits.most;
  };
  const auto meets = [&](const auto& entry) {
    return entry.second >= model.rows[entry.first].limits.least;
  };
  if (column.limits.most < 2 || column.entries.empty()) return true;
  if (!covers(model.rows.front())) return std::ranges::any_of(column.entries, fills);
  return (model.maximizes ? column.cost <= 0 : column.cost >= 0) &&
         std::ranges::all_of(column.entries, meets);
}

/// Returns false for a variable that is never taken.
bool check_column(const ModelColumn& column, const ModelFile& model, bool of_goods) {
  const auto refuse = [&](std::string_view problem) {
    throw InputError(fmt::format("the variable {} {}", quote(column.name), problem));
  };
  if (column.limits.least == 0 && column.limits.most == 0) return false;
  for (const auto& [row, coefficient] : column.entries) {
    if (of_goods ? is_units(coefficient, 1) : coefficient == 1) continue;
    refuse(fmt::format("has {} in the row {}, but only {} is allowed", coefficient,
                       quote(model.rows[row].name), of_goods ? "a number of units" : "1"));
  }
  if (!column.is_integer || column.limits.least != 0 || column.limits.most < 1 ||
      !is_taken_once(column, model)) {
    refuse("is not binary; declare it so");
  }
  if (column.entries.empty() && (model.maximizes ? column.cost > 0 : column.cost < 0)) {
    refuse("is in no row; remove it, or give it a row of its own");
  }
  return !column.entries.empty();
}

ListDraft columns_of(const ModelFile& model, const ReadOptions& options) {
  if (model.rows.empty() || std::ssize(model.rows) > kMaxListedAgents) {
    throw InputError(fmt::format("the model has {}, but may have 1 to {}",
                                 format_count(model.rows.size(), "row"), kMaxListedAgents));
  }
  if (!model.is_plain_sum) throw InputError("the objective has a constant or squares; remove them");
  ListDraft list{default_names(model.rows.size(), 1, options)};
  std::set<std::string_view> seen;
  for (std::size_t i = 0; const ModelRow& row : model.rows) {
    check_row(row, model, options.goods);
    if (!seen.insert(row.name).second) {
      throw InputError(fmt::format("two rows are called {}; rename one", quote(row.name)));
    }
    if (options.names.empty()) list.names[i++] = row.name;
  }
  for (std::size_t j = 0; j < model.columns.size(); ++j) {
    if (!check_column(model.columns[j], model, options.goods)) continue;
    for (const auto& [row, units] : model.columns[j].entries) {
      list.members.push_back(row);
      list.count_last(static_cast<int>(units));
    }
    list.values.push_back(model.columns[j].cost);
    list.end_entry(j + 1);
  }
  return list;
}

ModelFile model_in(const Text& text, const ReadOptions& options) {
  std::string lines(text.chars);
  std::ranges::replace(lines, '\r', '\n');
  ModelFile model = read_model_file(lines, options.format == Format::lp ? ".lp" : ".mps");
  if (lines.starts_with("*SENSE:Maximize")) model.maximizes = true;  // PuLP says it in a comment
  return model;
}

}  // namespace

Reading read_partitioning(const Text& text, const ReadOptions& options) {
  const ModelFile model = model_in(text, options);
  Reading reading = finish_list(columns_of(model, options),
                                model.maximizes ? "set partitioning with values to maximise"
                                                : "set partitioning with costs to minimise",
                                Missing::forbid);
  reading.sense = model.maximizes ? Sense::maximize : Sense::minimize;
  return reading;
}

AuctionReading read_bid_model(const Text& text, const ReadOptions& options) {
  const ModelFile model = model_in(text, options);
  ListDraft list = columns_of(model, options);
  const bool is_cover = covers(model.rows.front());
  const bool is_negated = model.maximizes == is_cover;
  if (!is_cover && is_negated &&
      std::ranges::none_of(list.values, [](double cost) { return cost < 0; })) {
    throw InputError(
        "the model minimises, and no cost is negative, so nothing would be sold; say that it "
        "maximises, in MPS with the lines OBJSENSE and MAX before ROWS");
  }
  BookDraft draft(options);
  for (std::size_t i = 0; const ListDraft::EntryEnd& entry : list.entries) {
    const std::string& name = draft.book.ids.emplace_back(model.columns[entry.line - 1].name);
    draft.add({draft.bidder({name, entry.line}), {}}, entry.line);
    list.values[i++] *= is_negated ? -1 : 1;
  }
  draft.fill_in(std::move(list));
  if (is_negated) {
    draft.notes.emplace_back(is_cover ? "the model maximises, so each bid asks minus its value"
                                      : "the model minimises, so each bid is worth minus its cost");
  }
  draft.book.procures = is_cover;
  for (const ModelRow& row : model.rows) {
    draft.book.stock.push_back({static_cast<int>(is_cover ? row.limits.least : row.limits.most)});
  }
  draft.book.unclear_bidders = fmt::format(
      "a model does not say whose each bid is; leave out {}, or name the bidders in CSV",
      option_name("payments"));
  return std::move(draft).finish(is_cover ? "set covering" : "set packing", Bids::inclusive);
}

}  // namespace coalix::detail
