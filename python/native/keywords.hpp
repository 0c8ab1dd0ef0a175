// C++ structs that Python fills by keyword, as in Options(device="cpu", top=3).
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/option_names.hpp"
#include "binding.hpp"
#include "io/option_values.hpp"

namespace coalix::python {

/// What str() gives, with anything that is not Unicode spelled out.
inline std::string text_of(nb::handle given) {
  return path_of(nb::bytes(nb::str(given).attr("encode")("utf-8", "backslashreplace")));
}

/// Throws InputError unless it is a T within the range. A bool is none, and no float is whole.
template <class T>
T number_of(std::string_view name, nb::handle given, detail::OptionRange<T> range = {}) {
  T number{};
  const bool fits = !nb::isinstance<nb::bool_>(given) &&
                    (std::floating_point<T> || PyIndex_Check(given.ptr()) != 0) &&
                    nb::try_cast(given, number);
  return range.checked(detail::option_name(name), fits ? std::optional(number) : std::nullopt,
                       text_of(given));
}

/// A keyword, and the member that it sets to convert(name, what is given).
template <class Struct>
struct Keyword {
  template <class Member, class Convert>
  Keyword(std::string_view name, Member Struct::* member, Convert convert)
      : name(name),
        set([=](Struct& filled, nb::handle given) { filled.*member = convert(name, given); }) {}

  std::string_view name;
  std::function<void(Struct&, nb::handle)> set;
};

/// A keyword that is None leaves its member at the default.
template <class Struct>
void bind_struct(nb::module_& module, const char* name, std::vector<Keyword<Struct>> keywords) {
  const auto fill = [keywords = std::move(keywords)](Struct* self, const nb::kwargs& given) {
    Struct filled{};
    for (const auto& [key, value] : given) {
      const auto keyword =
          std::ranges::find(keywords, nb::cast<std::string_view>(key), &Keyword<Struct>::name);
      if (keyword == keywords.end()) throw nb::key_error(text_of(key).c_str());
      if (!value.is_none()) keyword->set(filled, value);
    }
    new (self) Struct(std::move(filled));
  };
  nb::class_<Struct>(module, name).def("__init__", fill);
}

/// These make the conversions for an option that takes one of some OptionWords, or a number.
auto as_word(const auto& words) {
  return [words](std::string_view name, nb::handle given) {
    return detail::meaning_of(detail::option_name(name), words, text_of(given));
  };
}

template <class T>
auto as_number(detail::OptionRange<T> range = {}) {
  return [range](std::string_view name, nb::handle given) { return number_of(name, given, range); };
}

/// The conversion for what nanobind can cast.
template <class T>
T as(std::string_view name, nb::handle given) {
  if (T cast{}; nb::try_cast(given, cast)) return cast;
  throw InputError(
      fmt::format("{} cannot be {}", detail::option_name(name), detail::quote(text_of(given))));
}

}  // namespace coalix::python
