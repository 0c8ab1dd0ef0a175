// The cells of a CSV file, written so that a spreadsheet takes none for a formula.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>

#include "io/cells/strings.hpp"

namespace coalix::detail {

/// A name such as -1, which SATS gives its bidders, is only a number.
inline bool would_run_as_formula(std::string_view text) {
  return text.find_first_of("=+-@\t\r") == 0 && (text[0] != '-' || !is_digits(text.substr(1)));
}

/// Semicolons and tabs are quoted too, since some spreadsheets split at them.
inline std::string text_cell(std::string_view text) {
  std::string cell = would_run_as_formula(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

/// As in the JSON, with a blank for null.
inline std::string number_cell(double number) {
  return std::isfinite(number) ? fmt::format("{}", number + 0.0) : "";
}

}  // namespace coalix::detail
