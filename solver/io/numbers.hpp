#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalix::detail {

/// Whether this is a number under either decimal mark. NaN counts.
bool is_number(std::string_view text);

/// Parses the values of one file. "1,5" and "1.234,5" are numbers too, and the whole file decides
/// which mark is the decimal one.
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
  struct Sighting {
    std::string_view text;
    std::size_t line;
  };

  std::string_view mend_for_nan_ =
      "give a number, or forbid the coalition with -inf (inf when minimising)";
  /// Read with decimal points wherever that is possible.
  std::vector<double> values_;
  /// Indices and values of the numbers that a decimal comma would change.
  std::vector<std::pair<std::size_t, double>> with_comma_;
  std::optional<Sighting> needs_point_;
  std::optional<Sighting> needs_comma_;
  std::optional<Sighting> open_point_;  ///< like 1.234
  std::optional<Sighting> open_comma_;  ///< like 1,234
};

}  // namespace coalix::detail
