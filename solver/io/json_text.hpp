// What the readers of JSON have in common.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace coalix::detail {

/// Throws InputError for JSON that is nested so deep that no game or result would be.
void check_json_depth(std::string_view text);

/// What the JSON parser says is wrong, without its code for that.
std::string json_fault(const std::exception& error);

}  // namespace coalix::detail
