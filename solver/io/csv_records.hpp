#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace coalix::detail {

struct Record {
  std::size_t line = 0;
  /// Trimmed, and without any empty cells at the end.
  std::vector<std::string_view> cells;

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view{};
  }
};

/// Splits CSV into records and cells, by the quoting of RFC 4180. Brackets quote too, because
/// people type {a,b},5.
class RecordReader {
 public:
  RecordReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  /// Reads the next record that is not blank. Its cells live as long as the reader and the text.
  /// Returns false at the end. Throws InputError for a quote that is never closed.
  bool next(Record& record);

 private:
  [[nodiscard]] bool ends_cell(char c) const { return c == delimiter_ || c == '\n' || c == '\r'; }
  std::string_view take_cell();
  std::string_view take_quoted();

  std::string_view rest_;
  char delimiter_;
  std::size_t line_ = 1;
  /// False once this line is known to close no more brackets.
  bool may_close_ = true;
  std::deque<std::string> unescaped_;
};

}  // namespace coalix::detail
