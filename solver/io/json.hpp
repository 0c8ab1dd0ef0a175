#pragma once

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

namespace coalix::detail {

using Json = nlohmann::ordered_json;

/// Whole numbers have no ".0", and NaN, which stands for unknown, is null.
inline Json json_number(double number) {
  if (number == std::floor(number) && std::abs(number) < 0x1p53) {
    return static_cast<std::int64_t>(number);
  }
  return std::isnan(number) ? Json() : Json(number);
}

/// One line of ASCII, so that no name in it can act on a terminal.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace coalix::detail
