// OR-Library's set partitioning problems: the numbers of rows and of columns, then for each column
// its cost, its number of rows, and those rows. A row is an agent, and a column a coalition.
#include <fmt/format.h>

#include <cmath>
#include <coalix/error.hpp>
#include <limits>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/list_draft.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

/// Numbers between white space. Lines may break anywhere.
class SppNumbers {
 public:
  explicit SppNumbers(std::string_view text) : rest_(text) { skip_space(); }

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// That of the next number.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// Throws InputError unless a number comes that is within these limits.
  template <class T>
  T take(std::string_view what, T least, T most) {
    if (done()) throw InputError(fmt::format("the file ends before {}; is it cut off?", what));
    const std::string_view word = take_until(rest_, is_space);
    const std::optional<T> number = parse_whole<T>(word);
    if (!number || !(least <= *number && *number <= most)) {
      throw InputError(fmt::format(
          "line {}: expected {}{}, and found {}", line_, what,
          std::integral<T> ? fmt::format(", from {} to {}", least, most) : "", quote(word)));
    }
    skip_space();
    return *number;
  }

 private:
  void skip_space() {
    while (!rest_.empty() && is_space(rest_.front())) {
      if (skip_line_ending(rest_)) {
        ++line_;
      } else {
        rest_.remove_prefix(1);
      }
    }
  }

  std::string_view rest_;
  std::size_t line_ = 1;
};

std::vector<std::string> names_of_rows(int rows, std::vector<std::string> names) {
  if (!names.empty() && std::cmp_not_equal(names.size(), rows)) {
    throw InputError(fmt::format("{} has {}, and the file has {}", option_name("names"),
                                 format_count(names.size(), "agent"), format_count(rows, "row")));
  }
  while (std::cmp_less(names.size(), rows)) names.push_back(std::to_string(names.size() + 1));
  return names;
}

}  // namespace

Reading read_spp(std::string_view text, const ReadOptions& options) {
  SppNumbers numbers(text);
  const int rows = numbers.take("the number of rows", 0, kMaxListedAgents);
  const int columns = numbers.take("the number of columns", 0, std::numeric_limits<int>::max());
  ListDraft list;
  std::vector<int> last_column(rows, -1);
  for (int column = 0; column < columns; ++column) {
    if (numbers.done()) {
      throw InputError(fmt::format("the file announces {} and has {}; is it cut off?",
                                   format_count(columns, "column"), column));
    }
    const std::size_t line = numbers.line();
    list.values.push_back(numbers.take("a column's cost", -kInfinity, kInfinity));
    for (int left = numbers.take("a column's number of rows", 0, rows); left > 0; --left) {
      const int agent = numbers.take("a row", 1, rows) - 1;
      if (std::exchange(last_column[agent], column) == column) {
        throw InputError(fmt::format("line {}: the column has row {} twice", line, agent + 1));
      }
      list.members.push_back(agent);
    }
    list.end_entry(line);
    if (list.entries.size() % kPollInterval == 0) options.poll();
  }
  if (!numbers.done()) {
    throw InputError(fmt::format("line {}: more follows the {} that the file announces",
                                 numbers.line(), format_count(columns, "column")));
  }
  list.names = names_of_rows(rows, options.names);
  Reading reading =
      finish_list(std::move(list), "set partitioning with costs to minimise", Missing::forbid);
  reading.minimize = true;
  return reading;
}

}  // namespace coalix::detail
