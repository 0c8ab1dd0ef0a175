#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cells/records.hpp"

namespace coalix::detail {

/// Its value under either decimal mark, which may not be the file's. NaN counts.
std::optional<double> number_in(std::string_view text);
bool is_number(std::string_view text);

/// Throws InputError for a number with no percent sign under a heading that has one.
void check_percent(const KeyText& heading, std::string_view number);

/// Parses the values of one file. "1,5", "1.234,5", "$5", "20%" and "1/3" are numbers too, and the
/// whole file decides which mark is the decimal one.
class NumberColumn {
 public:
  NumberColumn() = default;
  explicit NumberColumn(std::string_view mend_for_nan) : mend_for_nan_(mend_for_nan) {}

  /// The text must outlive the column. Throws InputError for NaN and for what is no number.
  void add(std::string_view text, std::size_t line);

  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// Throws InputError if the marks are mixed, or if nothing says what "1,234" is.
  /// `commas_likely` says that the file has the look of a country that writes decimal commas.
  std::vector<double> finish(bool commas_likely, std::vector<std::string>& notes) &&;

 private:
  void note_unit(std::string_view unit, const KeyText& number);

  std::string_view mend_for_nan_ =
      "give a number, or forbid the coalition with -inf (inf when minimising)";
  /// Read with decimal points wherever that is possible.
  std::vector<double> values_;
  /// Indices and values of the numbers that a decimal comma would change.
  std::vector<std::pair<std::size_t, double>> with_comma_;
  std::optional<KeyText> needs_point_;
  std::optional<KeyText> needs_comma_;
  std::optional<KeyText> open_point_;  ///< like 1.234
  std::optional<KeyText> open_comma_;  ///< like 1,234
  /// The first that has a currency or a percent sign, that unit, and the first without, zeros
  /// apart.
  std::optional<KeyText> with_unit_;
  std::string unit_;
  std::optional<KeyText> without_unit_;
};

}  // namespace coalix::detail
