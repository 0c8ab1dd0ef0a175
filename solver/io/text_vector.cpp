// Values as text, in the ways that people type them and that Python, R and MATLAB print them.
#include <fmt/format.h>

#include <coalix/error.hpp>
#include <functional>
#include <memory>

#include "io/formats.hpp"
#include "io/numbers.hpp"
#include "io/strings.hpp"
#include "io/vector.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kPollInterval = 1 << 16;

constexpr bool is_name_character(char c) {
  return is_lower(c) || is_upper(c) || is_digit(c) || c == '_' || c == '.';
}

/// Removes `name` and one of `endings` from the start of the line, if they are there.
bool skip_name_before(std::string_view& line, std::initializer_list<std::string_view> endings) {
  std::string_view rest = line;
  if (take_until(rest, std::not_fn(is_name_character)).empty() || is_digit(line.front()))
    return false;
  rest = trim(rest);
  if (std::ranges::none_of(endings, [&](auto ending) { return skip_prefix(rest, ending); }))
    return false;
  line = trim(rest);
  return true;
}

/// R starts each line with the index of its first value: [1] 0 2 3 4
void skip_r_index(std::string_view& line) {
  std::string_view rest = line;
  if (skip_prefix(rest, "[") && !take_until(rest, std::not_fn(is_digit)).empty() &&
      skip_prefix(rest, "] ")) {
    line = rest;
  }
}

/// The 7 of "N = 7".
std::optional<int> declared_agents(std::string_view line) {
  if (!line.starts_with('N') && !line.starts_with('n')) return std::nullopt;
  line = trim(line.substr(1));
  if (!skip_prefix(line, "=") && !skip_prefix(line, ":")) return std::nullopt;
  while (skip_suffix(line, ";") || skip_suffix(line, ",")) {
  }
  return parse_whole<int>(trim(line));
}

/// One reading of the text: with commas between values, or within them.
class Tokens {
 public:
  Tokens(std::string_view text, bool commas_separate, const ReadOptions& options)
      : commas_separate_(commas_separate), options_(options) {
    for (line_ = 1; !text.empty(); ++line_, skip_line_ending(text)) {
      std::string_view line = take_until(text, [](char c) { return c == '\n' || c == '\r'; });
      read_line(trim(take_until(line, [](char c) { return c == '#' || c == '%'; })));
    }
  }

  NumberColumn numbers;
  std::optional<int> agents;
  std::vector<std::string> notes;

  [[nodiscard]] bool fits() const { return is_vector_length(numbers.size(), agents); }

  /// Whether it looks like an index beside each value, which would double the count unnoticed.
  [[nodiscard]] bool has_two_columns() const {
    return two_a_line_ && numbers.size() > 4 && !agents;
  }

 private:
  [[nodiscard]] bool separates(char c) const {
    if (is_digit(c)) return false;
    return is_space(c) || has(";[](){}\"", c) || (c == ',' && commas_separate_);
  }

  std::string_view take_token(std::string_view& line) const {
    return take_until(line, [&](char c) { return separates(c); });
  }

  void read_line(std::string_view line) {
    if (numbers.size() == 0 && !read_preamble(line)) return;
    skip_r_index(line);
    const std::size_t before = numbers.size();
    for (;;) {
      const std::string_view gap = take_until(line, [&](char c) { return !separates(c); });
      if (line.empty()) break;
      if (numbers.size() > before &&
          (std::ranges::count(gap, ',') > 1 || std::ranges::count(gap, ';') > 1)) {
        throw InputError(fmt::format("line {}: a value is missing between two separators", line_));
      }
      if (const std::string_view token = trim(take_token(line)); !token.empty()) {
        numbers.add(token, line_);
      }
      if (numbers.size() % kPollInterval == 0) options_.poll();
    }
    two_a_line_ = two_a_line_ && (numbers.size() == before || numbers.size() == before + 2);
  }

  /// Takes what may come before the values. Returns whether the rest of the line may hold some.
  bool read_preamble(std::string_view& line) {
    if (const auto declared = declared_agents(line)) {
      if (*declared < 0) throw InputError(fmt::format("line {}: N cannot be negative", line_));
      agents = declared;
      return false;
    }
    std::string_view rest = line;
    const bool assigned = skip_name_before(rest, {"=", "<-"});
    const bool called = skip_name_before(rest, {"("});
    const std::string_view values = rest;
    take_until(rest, [&](char c) { return !separates(c); });
    const std::string_view first = take_token(rest);
    if (first.empty() || is_number(first)) {
      line = assigned || called ? values : line;
      return true;
    }
    if (is_digit(first.front()) || first.front() == '-') return true;  // a mistyped number
    if (notes.empty())
      notes.push_back(fmt::format("line {}: skipped {} as a title", line_, quote(line)));
    return false;
  }

  bool commas_separate_;
  const ReadOptions& options_;
  std::size_t line_ = 0;
  bool two_a_line_ = true;
};

/// The reading in which commas lie within numbers, if there is a sensible one.
std::optional<Tokens> with_commas_in_numbers(std::string_view text, const ReadOptions& options) {
  if (!has(text, ',')) return std::nullopt;
  try {
    Tokens tokens(text, false, options);
    if (tokens.numbers.size() > 1 && tokens.fits()) return tokens;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Tokens read_tokens(std::string_view text, const ReadOptions& options) {
  Tokens separated(text, true, options);
  std::optional<Tokens> joined = with_commas_in_numbers(text, options);
  if (!joined || joined->numbers.size() == separated.numbers.size()) return separated;
  if (!separated.fits()) return *std::move(joined);
  throw InputError(fmt::format(
      "this is {} values if commas separate them, and {} if commas are decimal marks; start the "
      "file with a line N = <agents>, or give --format csv if these are coalitions and values",
      separated.numbers.size(), joined->numbers.size()));
}

}  // namespace

Reading read_text_vector(std::string_view text, const ReadOptions& options) {
  Tokens tokens = read_tokens(text, options);
  if (tokens.has_two_columns()) {
    throw InputError(
        "every line has two numbers; if both are values, start the file with a line "
        "N = <agents>, and if the first is a bitmask, give --format csv --keys mask");
  }
  const auto values = std::make_shared<const std::vector<double>>(
      std::move(tokens.numbers).finish(false, tokens.notes));
  Reading reading = read_vector({.data = values->data(), .owner = values}, values->size(),
                                tokens.agents, "text", options);
  reading.notes.insert(reading.notes.begin(), tokens.notes.begin(), tokens.notes.end());
  return reading;
}

}  // namespace coalix::detail
