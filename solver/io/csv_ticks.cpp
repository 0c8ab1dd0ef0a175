#include "io/csv_ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/list_review.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// Whether a cell says that the agent is a member, if it says either.
std::optional<bool> tick_in(std::string_view cell) {
  if (cell == "1" || cell == "0") return cell == "1";
  constexpr std::array<std::string_view, 8> kIn{"1.0",  "1,0", "1.00", "1,00",
                                                "true", "yes", "y",    "x"};
  constexpr std::array<std::string_view, 8> kOut{"0.0",   "0,0", "0.00", "0,00",
                                                 "false", "no",  "n",    "-"};
  const std::string word = lower_case(cell);
  if (std::ranges::count(kIn, word) > 0) return true;
  if (std::ranges::count(kOut, word) > 0) return false;
  return std::nullopt;
}

/// Beside such a column, those of 0 and 1 may well be remarks on the coalitions.
bool may_head_coalitions(std::string_view heading) {
  constexpr std::array<std::string_view, 9> kWords{"coalition", "team", "group",  "member", "agent",
                                                   "player",    "set",  "subset", "route"};
  const std::string lower = lower_case(heading);
  std::string_view word = lower;
  skip_suffix(word, "s");
  return std::ranges::count(kWords, word) > 0;
}

/// 2, or 2.0 as pandas writes it.
bool is_count(std::string_view cell) {
  const std::string_view whole = take_until(cell, [](char c) { return c == '.' || c == ','; });
  return is_digits(whole) && cell.find_first_not_of('0', 1) == std::string_view::npos;
}

/// Counts as TickColumns does.
int votes_on(std::span<const Record> rows, std::size_t column) {
  int votes = 0;
  for (const Record& row : rows) {
    if (!row.cell(column).empty()) votes += tick_in(row.cell(column)) ? 1 : -1;
  }
  return votes;
}

}  // namespace

bool holds_ticks(std::span<const Record> rows, std::size_t column) {
  return votes_on(rows, column) > 0;
}

bool is_bookkeeping(std::string_view heading) {
  constexpr std::array<std::string_view, 9> kWords{
      "round", "won", "win", "wins", "winner", "winning", "accepted", "active", "status"};
  return std::ranges::count(kWords, lower_case(heading)) > 0;
}

bool has_tick_columns(const Record& header, std::size_t value, std::span<const Record> rows,
                      const ReadOptions& options) {
  const NameIndex declared(options.names, kMaxListedAgents);
  int agents = 0;
  int others = 0;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (i == value || header.cells[i].empty()) continue;
    const int votes = votes_on(rows, i);
    if (!options.names.empty()) {
      agents += declared.find(header.cells[i]) ? 1 : 0;
    } else if (votes < 0 && may_head_coalitions(header.cells[i])) {
      return false;
    } else if (votes != 0) {
      ++(votes > 0 ? agents : others);
    }
  }
  return agents >= 2 && agents >= others;
}

TickColumns::TickColumns(const CsvColumns& columns, const ReadOptions& options)
    : columns_(columns), options_(options), contents_(columns.headings.size()) {}

void TickColumns::add(const Record& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string_view cell = row.cells[i];
    if (cell.empty() || i == columns_.value) continue;
    Contents& contents = contents_[i];
    const std::optional<bool> tick = tick_in(cell);
    contents.votes += tick ? 1 : -1;
    contents.only_counts = contents.only_counts && (tick || is_count(cell));
    if (tick == true) ticked_.members.push_back(static_cast<int>(i));
    if (!tick && !contents.first_stray) contents.first_stray = {cell, row.line};
  }
  ticked_.end_entry(row.line);
}

bool TickColumns::is_agent(std::size_t column, const NameIndex& roster) const {
  const std::string& heading = columns_.headings[column];
  if (options_.goods && options_.names.empty() && is_bookkeeping(heading)) return false;
  const Contents& contents = contents_[column];
  const bool agent = options_.names.empty() ? contents.votes > 0 : roster.find(heading).has_value();
  // Passing over a column of quantities would hand out its good for nothing.
  if (options_.goods && !agent && options_.names.empty() && contents.first_stray &&
      contents.only_counts) {
    contents.first_stray->fail(
        fmt::format("is neither 0 nor 1, in the column {}; multi-unit auctions are not supported, "
                    "so if it is no good's, choose the goods' columns with {}",
                    quote(heading), option_name("names")));
  }
  if (agent && contents.first_stray) {
    contents.first_stray->fail(fmt::format(
        "is neither 0 nor 1, in the column {}; mend it, or choose the {}s' columns with {}",
        quote(heading), options_.noun(), option_name("names")));
  }
  return agent;
}

ListDraft TickColumns::finish() && {
  constexpr int kNoAgent = -1;
  const std::size_t header_line = columns_.first_line - 1;
  NameIndex roster(options_.names, kMaxListedAgents);
  std::vector<int> agent_of(contents_.size(), kNoAgent);
  std::vector<bool> has_column(contents_.size() + options_.names.size());
  std::vector<int> passed_over;
  ListDraft list;
  list.names = options_.names;
  for (std::size_t i = 0; i < contents_.size(); ++i) {
    const KeyText heading{columns_.headings[i], header_line};
    if (i == columns_.value || heading.text.empty()) continue;
    if (!is_agent(i, roster)) {
      passed_over.push_back(static_cast<int>(i));
      continue;
    }
    agent_of[i] = roster.agent(heading.text, heading);
    if (has_column[agent_of[i]]) heading.fail("heads two columns; rename one");
    has_column[agent_of[i]] = true;
    if (options_.names.empty()) list.names.emplace_back(heading.text);
  }
  if (list.names.empty()) {
    throw InputError(fmt::format("no column is mostly 0 and 1; {}choose the {}s' columns with {}",
                                 options_.goods ? "head the bundles' column 'bundle', or " : "",
                                 options_.noun(), option_name("names")));
  }
  if (!passed_over.empty()) {
    list.notes.push_back(fmt::format("these columns were not read as {}s: {}", options_.noun(),
                                     format_some_agents(passed_over, columns_.headings)));
  }
  for (std::size_t i = 0; i < ticked_.entries.size(); ++i) {
    for (const int column : ticked_.members_of(i)) {
      if (agent_of[column] != kNoAgent) list.members.push_back(agent_of[column]);
    }
    list.end_entry(ticked_.entries[i].line);
  }
  return list;
}

}  // namespace coalix::detail
