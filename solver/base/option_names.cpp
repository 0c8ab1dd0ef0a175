#include "base/option_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>

namespace coalix::detail {
namespace {

// NOLINTNEXTLINE(*-non-const-global-variables): a program has one front end
bool names_keywords = false;

}  // namespace

void name_options_as_keywords() { names_keywords = true; }

bool options_are_keywords() { return names_keywords; }

std::string option_name(std::string_view name) {
  if (names_keywords) return fmt::format("`{}`", name);
  std::string flag = std::string("--").append(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string option_with(std::string_view name, std::string_view word) {
  return names_keywords ? fmt::format("{}='{}'", name, word)
                        : fmt::format("{} {}", option_name(name), word);
}

void require_one_sense(bool minimize, bool maximize) {
  if (!minimize || !maximize) return;
  throw InputError(
      fmt::format("give {} or {}, not both", option_name("minimize"), option_name("maximize")));
}

}  // namespace coalix::detail
