// What an option can take: a word, a number or a list.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <coalix/error.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "io/csv_records.hpp"
#include "io/file.hpp"
#include "io/strings.hpp"

namespace coalix::cli {

inline bool given(const CLI::Option* option) { return option->count() > 0; }

template <class T>
using Spellings = std::vector<std::pair<std::string, T>>;

/// An option that takes one of a few words.
template <class T, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const Spellings<T>& spellings, const std::string& help) {
  std::vector<std::string> words;
  for (const auto& spelling : spellings) words.push_back(spelling.first);
  const auto choose = [=, &target](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
      throw InputError(fmt::format("{} takes one of {}, not {}", name, fmt::join(words, ", "),
                                   detail::quote(word)));
    }
    target = spellings[found - words.begin()].second;
  };
  return app.add_option_function<std::string>(name, choose, help)
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

template <class T>
struct Range {
  T least = 0;
  std::optional<T> most = {};
};

/// An option that takes a decimal number. CLI11 on its own reads 010 as 8.
template <class Target, class T = Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target,
                        const std::string& what, const std::string& help, Range<T> range = {}) {
  const auto parse = [=, &target](const std::string& text) {
    const std::optional<T> number = detail::parse_whole<T>(text);
    if (!number || !(*number >= range.least)) {
      throw InputError(fmt::format("{} takes a {}number of {} or more, not {}", name,
                                   std::integral<T> ? "whole " : "", range.least,
                                   detail::quote(text)));
    }
    if (range.most && *number > *range.most) {
      throw InputError(fmt::format("{} takes at most {}", name, *range.most));
    }
    target = T{*number};
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name(what);
}

/// Splits a,b,"c, d" as CSV does.
inline std::vector<std::string> split_list(const std::string& name, const std::string& list) try {
  detail::RecordReader reader(detail::as_utf8(list), ',');
  std::vector<std::string> items;
  for (detail::Record record; reader.next(record);) {
    items.insert(items.end(), record.cells.begin(), record.cells.end());
  }
  if (items.empty()) throw InputError("the list is empty");
  return items;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", name, error.what()));
}

}  // namespace coalix::cli
