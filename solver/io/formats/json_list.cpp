// A JSON object from coalitions to values, alone or under "values" or "data", where shapiq puts it.
// It is read as a stream of events, which keeps repeated keys and their lines, and builds no tree.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <istream>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/decimal.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/json_records.hpp"
#include "io/cells/json_text.hpp"
#include "io/cells/keys.hpp"
#include "io/cells/name_review.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/formats/formats.hpp"
#include "model/book.hpp"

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
    ReadOptions options = options_;
    const std::vector<std::string>& players =
        options.names.empty() ? player_names_ : options_.names;
    const bool is_renamed = is_shapiq_ && !players.empty() &&
                            (options.names.empty() || std::ranges::none_of(players, is_digits));
    if (is_renamed) check_names({.names = players});
    if (is_renamed) options.names = numbered(players.size());
    ListDraft list = std::move(heading_.empty() ? outer_ : inner_).draft(options);
    review_names(list, options);
    if (is_renamed) list.names = players;
    std::string format = heading_.empty() ? "JSON" : "JSON with values under " + quote(heading_);
    if (normalization_ != 0 && !heading_.empty()) {
      for (double& value : list.values) value = (Total(value) -= normalization_).rounded();
      format += fmt::format(" less {}", normalization_);
    }
    Reading reading =
        finish_list(std::move(list), format, options.missing.value_or(Missing::forbid));
    if (minimizes_) reading.sense = Sense::minimize;
    return reading;
  }

  bool number_integer(std::int64_t number) override { return take(static_cast<double>(number)); }
  bool number_unsigned(std::uint64_t number) override { return take(static_cast<double>(number)); }
  bool number_float(double number, const std::string&) override { return take(number); }
  bool null() override { return reject("null; leave a coalition out to forbid it"); }
  bool boolean(bool truth) override { return reject(fmt::format("{}, not a number", truth)); }
  bool binary(json::binary_t&) override { return reject("not a number"); }

  /// Quotes are the only way to write an infinity.
  bool string(std::string& text) override {
    if (depth_ == 1 && outer_key_ == "data_type" && text == "interaction_values") {
      throw InputError("these are shapiq's interaction values, and no game; save the Game itself");
    }
    if (is_metadata("player_names", 3)) player_names_.push_back(text);
    minimizes_ = minimizes_ || (depth_ == 1 && says_to_minimize(outer_key_, text));
    const std::optional<double> number = number_in(text);
    const bool is_plain = text.find_first_not_of("0123456789+-./eE ") == std::string::npos;
    return number && (is_plain || !std::isfinite(*number))
               ? take(*number)
               : reject(fmt::format("{}, not a number; {}", quote(text), kGameWanted));
  }

  bool start_array(std::size_t) override {
    in_records_ = depth_ == 0 || (depth_ == 1 && holds_records(outer_key_) && heading_.empty() &&
                                  outer_key_ != "bidders");
    is_array_ = is_array_ || depth_ == 0;
    if (depth_ > 0) reject(fmt::format("an array; {}, or {}", kGameWanted, for_vectors()));
    ++depth_;
    return true;
  }

  bool end_array() override {
    --depth_;
    if (depth_ == 0) current();
    in_records_ = false;
    return true;
  }

  /// Stops the parser at a list of records.
  bool start_object(std::size_t) override {
    if (in_records_) return false;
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
    if (depth_ == 2 && !in_inner_) inner_key_ = key;
    is_shapiq_ = is_shapiq_ || is_metadata("n_players", 2) || is_metadata("player_names", 2);
    if (ListObject* object = current()) object->add_key(key, cursor_.line());
    if (++keys_ % kPollInterval == 0) options_.poll();
    return true;
  }

  bool parse_error(std::size_t, const std::string& token, const json::exception& error) override {
    refuse_json(token, error);
  }

 private:
  /// The object that the next key or value belongs to, unless it lies deeper.
  ListObject* current() {
    if (depth_ == 0 || is_array_) {
      throw InputError(fmt::format("the JSON is no object; {}, or {}", kGameWanted, for_vectors()));
    }
    if (depth_ == 1) return &outer_;
    return depth_ == 2 && in_inner_ ? &inner_ : nullptr;
  }

  [[nodiscard]] bool is_metadata(std::string_view key, int depth) const {
    return depth_ == depth && !in_inner_ && outer_key_ == "metadata" && inner_key_ == key;
  }

  bool take(double number) {
    if (is_metadata("normalization_value", 2)) normalization_ = number;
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
  std::string inner_key_;
  /// The key that `inner_` lies under, once there is one.
  std::string heading_;
  bool in_inner_ = false;
  bool is_array_ = false;
  bool in_records_ = false;
  bool minimizes_ = false;
  /// From the metadata of a game that shapiq saved.
  bool is_shapiq_ = false;
  std::vector<std::string> player_names_;
  double normalization_ = 0;
  int depth_ = 0;
  std::size_t keys_ = 0;
};

}  // namespace

Reading read_json(const Text& text, const ReadOptions& options) {
  JsonCursor cursor(text.chars);
  std::istream stream(&cursor);
  GameListener listener(cursor, options);
  if (json::sax_parse(stream, &listener)) {
    if (!options.coalition_column && !options.value_column) return std::move(listener).finish();
    throw InputError("the JSON is no list of records, so it has no columns to choose among");
  }
  const RecordText table = tabulate_records(text.chars, options);
  Reading reading = read_csv({table.chars, true, table.lines}, options);
  if (table.minimizes) {
    reading.sense = Sense::minimize;
    reading.sense_in_doubt.reset();
  }
  return reading;
}

AuctionReading read_bid_json(const Text& text, const ReadOptions& options) {
  const RecordText table = tabulate_records(text.chars, options);
  AuctionReading reading = read_bid_csv({table.chars, true, table.lines}, options);
  if (!table.minimizes) return reading;
  Book book = Book::of(reading.auction);
  book.sense_in_doubt = fmt::format(
      "the JSON says to minimise; is this a procurement? Then give {}", option_name("procure"));
  reading.auction = std::move(book).wrap();
  return reading;
}

}  // namespace coalix::detail
