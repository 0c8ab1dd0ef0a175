#include "io/json_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

namespace coalix::detail {

void JsonWriter::append(std::string_view token) {
  const char last = text_.empty() ? '\n' : text_.back();
  if (last != '[' && last != '{' && last != ':' && last != '\n') text_ += ',';
  text_ += token;
}

void JsonWriter::write(double number) {
  if (!std::isfinite(number)) {
    write(nullptr);
    return;
  }
  append("");
  fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{}"), number + 0.0);
}

void JsonWriter::write(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (!std::ranges::all_of(text, is_plain)) {
    append(nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
    return;
  }
  append("\"");
  (text_ += text) += '"';
}

}  // namespace coalix::detail
