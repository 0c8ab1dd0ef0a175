#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace coalix::cli {

using Json = nlohmann::ordered_json;

/// One line of ASCII, so that no name in it can act on a terminal.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace coalix::cli
