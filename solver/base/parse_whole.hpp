#pragma once

#include <charconv>
#include <memory>
#include <optional>
#include <string_view>

namespace coalix::detail {

/// The number that is the whole of `text`, if it is one that T can hold.
template <class T>
std::optional<T> parse_whole(std::string_view text) {
  T number{};
  const auto [end, error] =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  return error == std::errc{} && end == std::to_address(text.end()) ? std::optional(number)
                                                                    : std::nullopt;
}

}  // namespace coalix::detail
