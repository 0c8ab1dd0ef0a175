#include "io/cells/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/names.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/text.hpp"
#include "io/cells/units.hpp"

namespace coalix::detail {
namespace {

constexpr int kNoAgent = -1;

enum class Mark : std::uint8_t { no, yes, check, cross, other };

Mark mark_in(std::string_view cell) {
  if (cell.size() == 1 && (cell[0] == '0' || cell[0] == '1')) {
    return cell[0] == '1' ? Mark::yes : Mark::no;
  }
  if (cell == "True" || cell == "False") return cell == "True" ? Mark::yes : Mark::no;
  const std::string word = is_ascii(cell) ? lower_case(cell) : folded(cell);
  if (is_among(word, "|true|1|1.0|1,0|1.00|1,00|t|yes|y|\u2022|\u25CF|")) return Mark::yes;
  if (is_among(word, "|false|0|0.0|0,0|0.00|0,00|f|no|n|-|\u2717|\u2718|\u274C|\u2610|")) {
    return Mark::no;
  }
  if (is_among(word, "|x|\u00D7|\u2612|")) return Mark::cross;
  return is_among(word, "|\u2713|\u2714|\u2611|\u2705|\u221A|") ? Mark::check : Mark::other;
}

/// 2, or 2.0 as pandas writes it.
bool is_count(std::string_view cell) {
  const std::string_view whole = take_until(cell, [](char c) { return c == '.' || c == ','; });
  return is_digits(whole) && cell.find_first_not_of('0', 1) == std::string_view::npos;
}

}  // namespace

std::optional<bool> tick_in(std::string_view cell) {
  const Mark mark = mark_in(cell);
  return mark == Mark::other ? std::nullopt : std::optional(mark != Mark::no);
}

int tick_votes(Records rows, std::size_t column) {
  int votes = 0;
  for (const Record& row : rows) {
    if (!row.cell(column).empty()) votes += tick_in(row.cell(column)) ? 1 : -1;
  }
  return votes;
}

TickColumns::TickColumns(Record header, const ReadOptions& options)
    : header_(std::move(header)), options_(options), contents_(header_.cells.size()) {
  const NameIndex declared(options.goods ? options.names : std::vector<std::string>(),
                           kMaxListedAgents);
  for (std::size_t i = 0; i < contents_.size(); ++i) {
    contents_[i].counts_units = declared.find(header_.cells[i]).has_value();
  }
}

void TickColumns::add(const Record& row) {
  for (int i = 0; i < std::min(std::ssize(row.cells), std::ssize(contents_)); ++i) {
    const std::string_view cell = row.cells[i];
    if (cell.empty() || header_.cells[i].empty()) continue;
    Contents& contents = contents_[i];
    const Mark mark = mark_in(cell);
    contents.votes += mark != Mark::other ? 1 : -1;
    has_check_marks_ = has_check_marks_ || mark == Mark::check;
    if (mark != Mark::no && mark != Mark::other) {
      ticked_.members.push_back(mark == Mark::cross ? ~i : i);
    } else if (mark == Mark::other && contents.counts_units && is_digit(cell.front())) {
      ticked_.members.push_back(i);
      ticked_.count_last(units_in(row.key(i), 0));
    } else if (mark == Mark::other) {
      if (!contents.first_stray) contents.first_stray = row.key(i);
      ++contents.strays;
      contents.only_counts = contents.only_counts && is_count(cell);
      contents.one_kind_of_stray = contents.one_kind_of_stray && cell == contents.first_stray->text;
    }
  }
  ticked_.end_entry(row.line);
}

std::string TickColumns::choose_them() const {
  return fmt::format("choose the {}s' columns with {}", options_.noun(), option_name("names"));
}

bool TickColumns::is_agent(std::size_t column) const {
  const KeyText heading = header_.key(column);
  const Contents& contents = contents_[column];
  const Role role = role_of(heading.text);
  if (role == Role::permit || role == Role::ban ||
      (role == Role::remark && (options_.goods || contents.votes <= 0))) {
    return false;
  }
  if (role == Role::remark) {
    heading.fail(fmt::format("could head an agent or a remark; {}", choose_them()));
  }
  if (contents.votes > 0 || !contents.first_stray) return contents.votes > 0;
  // To pass over quantities, or a mark that is not known, would hand out a good for nothing.
  if (options_.goods && contents.only_counts) {
    contents.first_stray->fail(
        fmt::format("is neither 0 nor 1, in the column {}; if it counts units, list the goods with "
                    "{}, and if it is no good's, {}",
                    quote(heading.text), option_name("goods"), choose_them()));
  }
  return contents.one_kind_of_stray && contents.strays < ticked_.entries.size();
}

ListDraft TickColumns::entries_by(std::span<const int> agent_of) const {
  ListDraft list;
  for (std::size_t i = 0, place = 0; i < ticked_.entries.size(); ++i) {
    for (const int tick : ticked_.members_of(i)) {
      const int units = ticked_.count(place++);
      const bool is_cross = tick < 0;
      const int agent = agent_of[is_cross ? ~tick : tick];
      if (agent == kNoAgent || units == 0 || (is_cross && has_check_marks_)) continue;
      list.members.push_back(agent);
      list.count_last(units);
    }
    list.end_entry(ticked_.entries[i].line);
  }
  return list;
}

ListDraft TickColumns::finish() && {
  const bool is_declared = !options_.names.empty();
  NameIndex index(options_.names, kMaxListedAgents, options_.noun());
  std::vector<int> agent_of(contents_.size(), kNoAgent);
  std::set<int> headed;
  std::vector<int> passed_over;
  for (int i = 0; i < std::ssize(contents_); ++i) {
    const KeyText heading = header_.key(i);
    if (heading.text.empty()) continue;
    if (is_declared ? !index.find(heading.text) : !is_agent(i)) {
      const bool may_be_good = role_of(heading.text) == Role::none && contents_[i].only_counts &&
                               (contents_[i].votes != 0 || contents_[i].strays > 0);
      if (options_.declarer() == "goods" && may_be_good) {
        heading.fail(fmt::format("heads a column of numbers, but is not in {}; add it there, or {}",
                                 option_name("goods"), choose_them()));
      }
      passed_over.push_back(i);
      continue;
    }
    if (const std::optional<KeyText>& stray = contents_[i].first_stray) {
      stray->fail(fmt::format("is neither 0 nor 1, in the column {}; mend it, or {}",
                              quote(heading.text), choose_them()));
    }
    agent_of[i] = index.agent(heading.text, heading);
    if (!headed.insert(agent_of[i]).second) heading.fail("heads two columns; rename one");
  }
  ListDraft list = entries_by(agent_of);
  if (list.members.empty()) {
    throw InputError(fmt::format(
        "line {}: no column is headed {} or has 0 and 1 with any 1; {}mend the marks, or {}",
        header_.line, options_.goods ? "'bundle'" : "'coalition'",
        options_.goods ? "head the bundles' column 'bundle', " : "", choose_them()));
  }
  list.names = index.names();
  if (!passed_over.empty()) {
    const std::vector<std::string> headings(header_.cells.begin(), header_.cells.end());
    list.notes.push_back(fmt::format("these columns were not read as {}s: {}", options_.noun(),
                                     format_some_agents(passed_over, headings)));
  }
  return list;
}

void check_no_flag(const ListDraft& list, std::size_t header_line) {
  const std::size_t rows = list.entries.size();
  const int agents = static_cast<int>(list.names.size());
  if (agents <= 2 || rows <= 2) return;
  std::vector<std::size_t> ticked(agents);
  for (const int agent : list.members) ++ticked[agent];
  const Mask subsets = agents <= kMaxAgents ? bit(agents - 1) : 0;
  const auto adds_nothing = [&](int agent) {
    std::set<Mask> others;
    for (std::size_t i = 0; i < rows; ++i) {
      const Mask rest = mask_of(list.members_of(i)) & ~bit(agent);
      if (!others.insert(rest).second || (rest == 0 && list.values[i] != 0)) return false;
    }
    return rows - others.count(0) + 1 == subsets;
  };
  for (int agent = 0; agent < agents; ++agent) {
    if (ticked[agent] == rows ||
        ((rows == subsets || rows + 1 == subsets) && adds_nothing(agent))) {
      KeyText{list.names[agent], header_line}.fail(
          "could head an agent or a flag; choose the agents' columns with " + option_name("names"));
    }
  }
}

}  // namespace coalix::detail
