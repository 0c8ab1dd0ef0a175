// How a message names an option: as a flag of the command line, or as a keyword of Python.
#pragma once

#include <string>
#include <string_view>

namespace coalix::detail {

/// Options are named as flags until a front end calls this, which it does before any other work.
void name_options_as_keywords();
bool options_are_keywords();

/// For "max_size": --max-size, or `max_size`.
std::string option_name(std::string_view name);

/// For "format" and "csv": --format csv, or format='csv'.
std::string option_with(std::string_view name, std::string_view word);

/// Throws InputError if both were given.
void require_one_sense(bool minimize, bool maximize);

}  // namespace coalix::detail
