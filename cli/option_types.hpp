// What an option can take: a word, a number or a list.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <coalix/error.hpp>
#include <string>
#include <vector>

#include "base/parse_whole.hpp"
#include "io/cells/records.hpp"
#include "io/cells/text.hpp"
#include "io/option_values.hpp"

namespace coalix::cli {

inline bool given(const CLI::Option* option) { return option->count() > 0; }

/// An option that takes one of some OptionWords.
template <class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target, const auto& words,
                        const std::string& help) {
  const auto choose = [=, &target](const std::string& word) {
    target = detail::meaning_of(name, words, word);
  };
  return app.add_option_function<std::string>(name, choose, help)
      ->type_name(detail::join_words(words, "|"));
}

/// An option that takes a decimal number. CLI11 on its own reads 010 as 8.
template <class Target, class T = Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target,
                        const std::string& what, const std::string& help,
                        detail::OptionRange<T> range = {}) {
  const auto parse = [=, &target](const std::string& text) {
    target = range.checked(name, detail::parse_whole<T>(text), text);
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

/// An option that takes a list, whose items `parse` reads.
CLI::Option* add_list(CLI::App& app, const std::string& name, auto& target, const std::string& what,
                      const std::string& help, auto parse) {
  const auto set = [=, &target](const std::string& list) {
    target.clear();
    for (const std::string& item : split_list(name, list)) target.push_back(parse(item));
  };
  return app.add_option_function<std::string>(name, set, help)->type_name(what);
}

}  // namespace coalix::cli
