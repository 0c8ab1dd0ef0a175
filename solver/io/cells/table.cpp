#include "io/cells/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <ranges>
#include <tuple>

#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"

namespace coalix::detail {
namespace {

/// How well a delimiter suits the start of a file.
struct DelimiterFit {
  char delimiter;
  int rating = 0;
  int rated_rows = 0;
  int split_rows = 0;
  std::size_t first_line = 0;  ///< of the rated rows
};

/// Among equally good readings the earlier wins: a;1,5 is more likely 1.5 for a than 5 for a;1.
char choose_delimiter(const Text& text, CellTable::Style style, int (*rate)(const Record&)) {
  if (text.is_tabbed) return '\t';
  std::vector<DelimiterFit> fits;
  for (const char delimiter : {'\t', ';', ',', '|', kWhiteSpace}) {
    if (delimiter == kWhiteSpace && style == CellTable::Style::list) break;
    DelimiterFit& fit = fits.emplace_back(DelimiterFit{delimiter});
    const CellTable table(text, style, delimiter);
    for (const Record& row : table.head()) {
      const int rating = rate(row);
      fit.rating += rating;
      fit.split_rows += row.cells.size() > 1 ? 1 : 0;
      if (rating > 0 && fit.rated_rows++ == 0) fit.first_line = row.line;
    }
  }
  const DelimiterFit best = std::ranges::max(fits, {}, [&](const DelimiterFit& fit) {
    return std::tuple(fit.rating,
                      style == CellTable::Style::pairs || fit.rating == 0 ? fit.split_rows : 0);
  });
  const DelimiterFit& tabs = fits.front();
  if (best.delimiter == kWhiteSpace && best.rating > tabs.rating &&
      best.rated_rows <= tabs.rated_rows) {
    throw InputError(fmt::format(
        "line {}: the spaces could separate cells, as the tabs do, or belong to names; separate "
        "cells in one way, or put quotes round the names",
        tabs.first_line));
  }
  return best.delimiter;
}

}  // namespace

CellTable::CellTable(const Text& text, Style style, int (*rate)(const Record&))
    : CellTable(text, style, choose_delimiter(text, style, rate)) {}

CellTable::CellTable(const Text& text, Style style, char delimiter)
    : text_(text),
      style_(style),
      delimiter_(delimiter),
      sampler_(text.chars, delimiter, style == Style::pairs ? "#%" : ""),
      reader_(sampler_) {
  try {
    for (Record row; head_.size() < kHeadRows && read(sampler_, row);) {
      if (!is_comment(row)) head_.push_back(row);
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // If this is the right delimiter, reading the whole file meets the fault again.
  }
}

bool CellTable::read(RecordReader& reader, Record& row) const {
  if (!reader.next(row)) return false;
  if (!text_.lines.empty()) row.line = text_.lines[row.line - 1];
  return true;
}

/// A spreadsheet may have put a comment in quotes, and NumPy writes a header as one.
bool CellTable::is_comment(Record& row) const {
  if (!row.cells.front().starts_with("# ")) return row.comment;
  const auto heads_values = [](std::string_view cell) {
    return role_of(cell) == Role::value || is_cost(cell);
  };
  if (style_ == Style::pairs || has_number(row) ||
      std::ranges::none_of(row.cells | std::views::drop(1), heads_values)) {
    return true;
  }
  row.cells.front().remove_prefix(2);
  return false;
}

bool CellTable::next(Record& row, std::vector<std::string>& notes) {
  while (read(reader_, row)) {
    if (!is_comment(row)) return true;
    const bool could_be_row =
        style_ == Style::list ? has_number(row)
                              : row.comment && row.text.size() > 1 && !has(" \t#%-=", row.text[1]);
    if (!could_be_row || std::exchange(noted_comment_, true)) continue;
    notes.push_back(fmt::format("line {}: skipped {} as a comment; {}", row.line,
                                quote(row.cells.front()),
                                style_ == Style::list ? "so is every row that starts with '# '"
                                                      : "put quotes round a name that starts so"));
  }
  return false;
}

bool has_number(const Record& row) {
  return row.cells.size() >= 2 && std::ranges::any_of(row.cells, is_number);
}

std::string title_note(const Record& row) {
  return fmt::format("line {}: skipped {} as a title", row.line,
                     quote(row.filled() == 1 ? std::string(row.cells.back()) : row.shown()));
}

}  // namespace coalix::detail
