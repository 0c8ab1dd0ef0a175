// What edge lists and matrices have in common as text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_records.hpp"

namespace coalix::detail {

/// The rows that are not comments, split by whichever delimiter suits the start of the file.
class PairRows {
 public:
  /// Titles and the header must be among this many rows.
  static constexpr std::size_t kSampleRows = 100;

  /// `rate` says how much a row, as some delimiter splits it, looks like one of the format's, with
  /// 0 for not at all. Throws InputError if it cannot tell whether spaces separate as tabs do.
  PairRows(std::string_view text, int (*rate)(const Record&));

  /// The first rows. `next` reads them too.
  [[nodiscard]] const std::vector<Record>& sample() const { return sample_; }

  /// As RecordReader::next. Notes the first comment that could be a row.
  bool next(Record& row, std::vector<std::string>& notes);

  [[nodiscard]] char delimiter() const { return delimiter_; }

 private:
  char delimiter_;
  RecordReader sampler_;
  std::vector<Record> sample_;
  RecordReader reader_;
  bool noted_comment_ = false;
};

/// The number of empty cells that a row starts with.
std::size_t indent_of(const Record& row);

std::string title_note(const Record& row);

}  // namespace coalix::detail
