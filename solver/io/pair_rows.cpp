#include "io/pair_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <tuple>

#include "base/text.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kCommentMarks = "#%";

/// A spreadsheet may have put a comment in quotes.
bool is_comment(const Record& row) { return row.comment || row.cell(0).starts_with("# "); }

std::vector<Record> take_sample(RecordReader& reader) {
  std::vector<Record> rows;
  try {
    for (Record row; rows.size() < PairRows::kSampleRows && reader.next(row);) {
      if (!is_comment(row)) rows.push_back(row);
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // If this is the right delimiter, reading the whole file meets the fault again.
  }
  return rows;
}

/// How well a delimiter suits the start of a file.
struct Fit {
  char delimiter;
  int rating = 0;
  int rated_rows = 0;
  int split_rows = 0;
  std::size_t first_line = 0;  ///< of the rated rows
};

Fit fit_of(std::string_view text, char delimiter, int (*rate)(const Record&)) {
  RecordReader reader(text, delimiter, kCommentMarks);
  Fit fit{delimiter};
  for (const Record& row : take_sample(reader)) {
    const int rating = rate(row);
    fit.rating += rating;
    fit.split_rows += row.cells.size() > 1 ? 1 : 0;
    if (rating > 0 && fit.rated_rows++ == 0) fit.first_line = row.line;
  }
  return fit;
}

/// Among equally good readings the earlier wins.
char choose_delimiter(std::string_view text, int (*rate)(const Record&)) {
  std::vector<Fit> fits;
  for (const char delimiter : {'\t', ';', ',', '|', kWhiteSpace}) {
    fits.push_back(fit_of(text, delimiter, rate));
  }
  const Fit best = std::ranges::max(
      fits, {}, [](const Fit& fit) { return std::tuple(fit.rating, fit.split_rows); });
  const Fit& tabs = fits.front();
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

PairRows::PairRows(std::string_view text, int (*rate)(const Record&))
    : delimiter_(choose_delimiter(text, rate)),
      sampler_(text, delimiter_, kCommentMarks),
      sample_(take_sample(sampler_)),
      reader_(text, delimiter_, kCommentMarks) {}

bool PairRows::next(Record& row, std::vector<std::string>& notes) {
  while (reader_.next(row)) {
    if (!is_comment(row)) return true;
    const bool like_name = row.comment && row.text.size() > 1 && !has(" \t#%-=", row.text[1]);
    if (like_name && !noted_comment_) {
      noted_comment_ = true;
      notes.push_back(fmt::format(
          "line {}: skipped {} as a comment; put quotes round a name that starts with {}", row.line,
          quote(row.text), row.text.front()));
    }
  }
  return false;
}

std::size_t indent_of(const Record& row) {
  return std::ranges::find(row.cells, false, &std::string_view::empty) - row.cells.begin();
}

std::string title_note(const Record& row) {
  return fmt::format("line {}: skipped {} as a title", row.line, quote(row.text));
}

}  // namespace coalix::detail
