#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

namespace coalix::detail {

/// Writes JSON as it goes. A tree of a million agents would take longer than solving for them.
///
/// It writes ASCII alone, so that no name can act on a terminal. A number has the fewest digits
/// that read back the same, and one that is not finite stands for unknown, and is null.
class JsonWriter {
 public:
  void write(std::nullptr_t) { append("null"); }
  void write(std::same_as<bool> auto truth) { append(truth ? "true" : "false"); }
  void write(double number);
  void write(std::string_view text);

  template <class T>
  void write(const std::optional<T>& maybe) {
    maybe ? write(*maybe) : write(nullptr);
  }

  /// The function writes the value.
  void write(const std::invocable auto& function) { function(); }

  void write(const std::ranges::range auto& items)
    requires(!std::convertible_to<decltype(items), std::string_view>)
  {
    list(items, [&](const auto& item) { write(item); });
  }

  void list(const auto& items, const auto& write_item) {
    append("[");
    for (const auto& item : items) write_item(item);
    text_ += ']';
  }

  void object(const auto& write_fields) {
    append("{");
    write_fields();
    text_ += '}';
  }

  void field(std::string_view key, const auto& value) {
    write(key);
    text_ += ':';
    write(value);
  }

  void field_or_null(std::string_view key, bool is_known, const auto& value) {
    is_known ? field(key, value) : field(key, nullptr);
  }

  /// An object on a line of its own.
  void line(const auto& write_fields) {
    object(write_fields);
    text_ += '\n';
  }

  /// All that was written since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  /// With a comma before it, if it follows another item.
  void append(std::string_view token);

  std::string text_;
};

}  // namespace coalix::detail
