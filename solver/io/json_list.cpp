// A JSON object from coalitions to values, alone or under "values" or "data". It is read as a
// stream of events, which keeps repeated keys and their lines, and builds no tree.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <istream>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/json_text.hpp"
#include "io/keys.hpp"
#include "io/list_review.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

using nlohmann::json;

constexpr std::string_view kGameWanted =
    R"(give an object like {"a": 2, "b": 3, "a,b": 4}, alone or under "values" or "data")";

std::string for_vectors() {
  return "for a bare vector of values give " + option_with("format", "text");
}

/// The members of an object that may be the list.
class ListObject {
 public:
  void add_key(std::string_view key, std::size_t line) {
    text_ += key;
    ends_.push_back({text_.size(), line});
  }

  void add_value(double value) {
    if (std::isnan(value)) reject("NaN; give a number, or leave the coalition out to forbid it");
    values_.push_back(value);
  }

  /// The last key's value is no number. That is an error only if this turns out to be the list.
  void reject(std::string_view what) {
    if (fault_) return;
    const KeyText key = key_at(ends_.size() - 1);
    fault_ = fmt::format("line {}: the value of {} is {}", key.line, quote(key.text), what);
  }

  /// Throws InputError.
  ListDraft draft(const ReadOptions& options) && {
    if (fault_) throw InputError(*fault_);
    if (ends_.empty()) throw InputError(fmt::format("found no coalitions; {}", kGameWanted));
    std::vector<KeyText> keys(ends_.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = key_at(i);
    ListDraft list;
    parse_keys(keys, options, list);
    list.values = std::move(values_);
    return list;
  }

 private:
  [[nodiscard]] KeyText key_at(std::size_t i) const {
    const std::size_t start = i == 0 ? 0 : ends_[i - 1].end;
    return {trim(std::string_view(text_).substr(start, ends_[i].end - start)), ends_[i].line};
  }

  std::string text_;  ///< the keys, end to end
  std::vector<ListDraft::EntryEnd> ends_;
  std::vector<double> values_;
  std::optional<std::string> fault_;
};

class GameListener final : public json::json_sax_t {
 public:
  GameListener(JsonCursor& cursor, const ReadOptions& options)
      : cursor_(cursor), options_(options) {}

  Reading finish() && {
    ListDraft list = std::move(heading_.empty() ? outer_ : inner_).draft(options_);
    review_agents(list, options_);
    return finish_list(std::move(list),
                       heading_.empty() ? "JSON" : "JSON with values under " + quote(heading_),
                       options_.missing.value_or(Missing::forbid));
  }

  bool number_integer(std::int64_t number) override { return take(static_cast<double>(number)); }
  bool number_unsigned(std::uint64_t number) override { return take(static_cast<double>(number)); }
  bool number_float(double number, const std::string&) override { return take(number); }
  bool null() override { return reject("null; leave a coalition out to forbid it"); }
  bool boolean(bool truth) override { return reject(fmt::format("{}, not a number", truth)); }
  bool binary(json::binary_t&) override { return reject("not a number"); }

  /// Quotes are the only way to write an infinity.
  bool string(std::string& text) override {
    const std::optional<double> number = parse_whole<double>(trim(text));
    return number ? take(*number)
                  : reject(fmt::format("{}, not a number; {}", quote(text), kGameWanted));
  }

  bool start_array(std::size_t) override {
    reject(fmt::format("an array; {}, or {}", kGameWanted, for_vectors()));
    ++depth_;
    return true;
  }

  bool end_array() override {
    --depth_;
    return true;
  }

  bool start_object(std::size_t) override {
    if (depth_ == 1 && (outer_key_ == "values" || outer_key_ == "data")) {
      if (!heading_.empty()) {
        throw InputError(fmt::format("line {}: both {} and {} could hold the game; keep one",
                                     cursor_.line(), quote(heading_), quote(outer_key_)));
      }
      heading_ = outer_key_;
      in_inner_ = true;
    } else if (depth_ > 0) {
      reject(fmt::format("an object; {}", kGameWanted));
    }
    ++depth_;
    return true;
  }

  bool end_object() override {
    if (--depth_ == 1) in_inner_ = false;
    return true;
  }

  bool key(std::string& key) override {
    if (depth_ == 1) outer_key_ = key;
    if (ListObject* object = current()) object->add_key(key, cursor_.line());
    if (++keys_ % kPollInterval == 0) options_.poll();
    return true;
  }

  bool parse_error(std::size_t, const std::string& token, const json::exception& error) override {
    throw InputError(fmt::format(
        "this is not JSON ({}){}", json_fault(error),
        is_not_finite(token)
            ? "; JSON has no Infinity or NaN, so leave a forbidden coalition out, or write "
              "\"-inf\" in quotes"
            : ""));
  }

 private:
  /// The object that the next key or value belongs to, unless it lies deeper.
  ListObject* current() {
    if (depth_ == 0) {
      throw InputError(fmt::format("the JSON is no object; {}, or {}", kGameWanted, for_vectors()));
    }
    if (depth_ == 1) return &outer_;
    return depth_ == 2 && in_inner_ ? &inner_ : nullptr;
  }

  bool take(double number) {
    if (ListObject* object = current()) object->add_value(number);
    return true;
  }

  bool reject(std::string_view what) {
    if (ListObject* object = current()) object->reject(what);
    return true;
  }

  JsonCursor& cursor_;
  const ReadOptions& options_;
  ListObject outer_;
  ListObject inner_;
  std::string outer_key_;
  /// The key that `inner_` lies under, once there is one.
  std::string heading_;
  bool in_inner_ = false;
  int depth_ = 0;
  std::size_t keys_ = 0;
};

}  // namespace

Reading read_json(std::string_view bytes, const ReadOptions& options) {
  JsonCursor cursor(as_json_text(bytes));
  std::istream stream(&cursor);
  GameListener listener(cursor, options);
  json::sax_parse(stream, &listener);
  return std::move(listener).finish();
}

}  // namespace coalix::detail
