// It is read as a stream of events, which keeps their lines and builds no tree.
#include "io/cells/json_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <coalix/error.hpp>
#include <istream>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/json_text.hpp"
#include "io/cells/key_syntax.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/text.hpp"
#include "io/cells/units.hpp"

namespace coalix::detail {
namespace {

class RecordListener final : public nlohmann::json::json_sax_t {
 public:
  RecordListener(JsonCursor& cursor, const ReadOptions& options)
      : cursor_(cursor),
        options_(options),
        names_are_for_numbers_(options.goods && !options.names.empty() &&
                               std::ranges::none_of(options.names, is_digits)) {}

  /// The first column is the bidder's. In an auction that names none, all bids are one's.
  RecordText finish() && {
    if (rows_.empty()) fail(fmt::format("found no records; {}", wanted()));
    const bool is_one_bidder = options_.goods && columns_.front().heading.empty();
    if (is_one_bidder) columns_.front().heading = "bidder";
    RecordText table{{}, {rows_.front().line}, minimizes_};
    for (const KeyColumn& column : columns_) {
      append_cell(table.chars, column.is_parent ? "" : column.heading);
      table.chars += '\t';
    }
    table.chars.reserve(cells_.size() + 8 * rows_.size());
    for (std::size_t start = 0; const JsonRow& row : rows_) {
      const std::size_t before = table.chars.size();
      table.chars.append("\n")
          .append(is_one_bidder ? "0" : bidders_[row.bidder])
          .append(cells_, start, row.end - start);
      check_growth(before, table.chars.size());
      table.lines.push_back(row.line);
      start = row.end;
    }
    return table;
  }

  bool number_integer(std::int64_t number) override { return take(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) override {
    const fmt::format_int digits(number);
    return take({digits.data(), digits.size()});
  }
  bool number_float(double number, const std::string&) override {
    std::string digits;
    append_cell(digits, number);
    return take(digits);
  }
  bool string(std::string& text) override {
    if (nest() == Nest::record && objects_.size() == 1) {
      minimizes_ = minimizes_ || says_to_minimize(columns_[objects_.back().column].heading, text);
    }
    return take(text);
  }
  bool boolean(bool truth) override {
    if (nest() != Nest::record) refuse_within("true or false");
    return take(truth ? "true" : "false");
  }
  bool null() override { return take(""); }
  bool binary(nlohmann::json::binary_t&) override { return take(""); }

  bool start_array(std::size_t) override {
    Nest inner = nest() == Nest::file ? Nest::records : Nest::other;
    if (nest() == Nest::record) inner = columns_[objects_.back().column].holds;
    if (inner == Nest::other) refuse_within("a list");
    if (inner == Nest::records && !objects_.empty()) {
      objects_.back().has_records = columns_[objects_.back().column].is_parent = true;
    }
    if (inner == Nest::members || inner == Nest::lots) members_.clear();
    nests_.push_back(inner);
    return true;
  }

  bool end_array() override { return end_nest(); }

  bool start_object(std::size_t) override {
    if (const std::optional<Nest> inner = nest_of_units()) {
      if (inner == Nest::counts) members_.clear();
      if (inner == Nest::lot) lot_ = {};
      nests_.push_back(*inner);
      return true;
    }
    const bool is_record = nest() == Nest::file || nest() == Nest::records;
    if (is_record) {
      objects_.push_back({cursor_.line(), rows_.size(), std::exchange(spare_cells_, {})});
    }
    if (!is_record) refuse_within("an object");
    nests_.push_back(is_record ? Nest::record : Nest::other);
    return true;
  }

  bool end_object() override {
    if (nest() == Nest::record) end_record();
    if (nest() == Nest::lot) add_lot(lot_.name, lot_.count);
    return end_nest();
  }

  bool key(std::string& key) override {
    if (nest() == Nest::counts || nest() == Nest::lot) lot_.key = key;
    if (nest() != Nest::record) return true;
    const auto [known, is_new] = column_of_.try_emplace(lower_case(trim(key)));
    if (is_new) known->second = add_column(key);
    JsonObject& object = objects_.back();
    object.column = known->second;
    if (object.cells.size() <= object.column) object.cells.resize(object.column + 1);
    if (std::exchange(object.cells[object.column].is_given, true)) {
      fail(fmt::format("the object has {} twice; keep one", quote(key)));
    }
    return true;
  }

  bool parse_error(std::size_t, const std::string& token,
                   const nlohmann::json::exception& error) override {
    refuse_json(token, error);
  }

 private:
  /// What the next value lies in.
  enum class Nest : std::uint8_t {
    file,
    records,
    record,
    members,
    /// A bundle with units, as {"A": 2}.
    counts,
    /// The same as SATS lists it: [{"generic definition": {"band": "A"}, "quantity": 2}].
    lots,
    lot,
    definition,
    other
  };

  struct KeyColumn {
    std::string heading;
    Nest holds = Nest::other;
    bool is_parent = false;
  };

  struct JsonCell {
    std::string text;
    bool is_given = false;
  };

  struct JsonObject {
    std::size_t line;
    std::size_t first_row;
    std::vector<JsonCell> cells;
    std::size_t column = 0;
    bool has_records = false;
  };

  struct JsonRow {
    std::size_t line;
    /// In `cells_`, and in `bidders_`.
    std::size_t end;
    std::size_t bidder = 0;
  };

  [[nodiscard]] Nest nest() const { return nests_.back(); }

  [[nodiscard]] std::string_view wanted() const {
    return options_.goods
               ? R"(give a list like [{"bidder": "Ada", "goods": [1, 3], "value": 46.9}])"
               : R"(give a list like [{"coalition": ["Ada", "Ben"], "value": 4}])";
  }

  [[noreturn]] void fail(std::string_view problem) {
    throw InputError(fmt::format("line {}: {}", cursor_.line(), problem));
  }

  void refuse_within(std::string_view what) {
    const bool is_members =
        nest() == Nest::record && columns_[objects_.back().column].holds == Nest::members;
    if (is_members || (nest() != Nest::record && nest() != Nest::other)) {
      fail(fmt::format("did not expect {}; {}", what, wanted()));
    }
  }

  std::size_t add_column(const std::string& key) {
    constexpr std::size_t kMostKeys = 1024;
    if (columns_.size() > kMostKeys) {
      fail(fmt::format("records may have {} different keys", kMostKeys));
    }
    if (options_.goods && plain_heading(key) == "quantities") {
      columns_.push_back({"bundle", Nest::lots});
      return columns_.size() - 1;
    }
    const Role role = role_of(key);
    if ((role == Role::bidder || (role == Role::supplier && options_.goods)) &&
        columns_.front().heading.empty()) {
      columns_.front().heading = key;
      return 0;
    }
    const bool of_members = role == Role::coalition || role == Role::bundle || role == Role::lane ||
                            key == options_.coalition_column;
    const Nest holds = of_members ? Nest::members : Nest::other;
    columns_.push_back({key, holds_records(key) ? Nest::records : holds});
    return columns_.size() - 1;
  }

  /// What an object is that starts here, if it is part of a bundle.
  [[nodiscard]] std::optional<Nest> nest_of_units() const {
    if (nest() == Nest::lots) return Nest::lot;
    if (nest() == Nest::lot) return Nest::definition;
    const Nest holds =
        nest() == Nest::record ? columns_[objects_.back().column].holds : Nest::other;
    if (options_.goods && (holds == Nest::lots || holds == Nest::members)) return Nest::counts;
    return std::nullopt;
  }

  /// A comma after a lone member shows that it is one.
  bool end_nest() {
    const bool is_bundle =
        nest() == Nest::members || nest() == Nest::counts || nest() == Nest::lots;
    nests_.pop_back();
    if (is_bundle && std::ranges::count(members_, ',') > 1) members_.pop_back();
    return !is_bundle || take(in_brackets(members_));
  }

  void add_lot(std::string_view name, std::string_view count) {
    if (name.empty()) fail("a quantity names no good");
    append_member(members_, name, units_in({count, cursor_.line()}, 0));
    members_ += ',';
  }

  bool take(std::string_view text) {
    if (nest() == Nest::record) {
      objects_.back().cells[objects_.back().column].text = text;
    } else if (nest() == Nest::counts) {
      add_lot(lot_.key, text);
    } else if (nest() == Nest::lot && role_of(lot_.key) == Role::units) {
      lot_.count = text;
    } else if (nest() == Nest::lot || nest() == Nest::definition) {
      lot_.name.append(lot_.name.empty() ? "" : "/").append(text);
    } else if (nest() == Nest::members && !text.empty()) {
      add_member(text);
    } else {
      refuse_within(text.empty() ? "a blank" : quote(text));
    }
    return true;
  }

  void add_member(std::string_view name) {
    const std::optional<unsigned> number =
        names_are_for_numbers_ ? parse_whole<unsigned>(name) : std::nullopt;
    if (number && *number < options_.names.size()) name = options_.names[*number];
    append_member(members_, name);
    members_ += ',';
  }

  void end_record() {
    JsonObject& object = objects_.back();
    if (!object.has_records) {
      const std::size_t before = cells_.size();
      for (const JsonCell& cell : object.cells | std::views::drop(1)) {
        cells_ += '\t';
        if (!cell.text.empty()) append_cell(cells_, cell.text);
      }
      check_growth(before, cells_.size());
      rows_.push_back({object.line, cells_.size()});
      if (rows_.size() % kPollInterval == 0) options_.poll();
    }
    if (!object.cells.empty() && !object.cells.front().text.empty()) {
      append_cell(bidders_.emplace_back(), object.cells.front().text);
      for (JsonRow& row : std::span(rows_).subspan(object.first_row)) {
        if (row.bidder == 0) row.bidder = bidders_.size() - 1;
      }
    }
    for (JsonCell& cell : object.cells) {
      cell.text.clear();
      cell.is_given = false;
    }
    spare_cells_ = std::move(object.cells);
    objects_.pop_back();
  }

  JsonCursor& cursor_;
  const ReadOptions& options_;
  /// Whether --names says what to call the goods 0, 1 and so on.
  bool names_are_for_numbers_;
  bool minimizes_ = false;
  std::vector<Nest> nests_{Nest::file};
  std::vector<JsonObject> objects_;
  std::vector<KeyColumn> columns_{{}};
  boost::unordered_flat_map<std::string, std::size_t> column_of_;
  std::string members_;
  struct {
    std::string key;
    std::string name;
    std::string count;
  } lot_;
  std::vector<JsonRow> rows_;
  /// The rows end to end, and their bidders, of whom the first is blank.
  std::string cells_;
  std::vector<std::string> bidders_{""};
  /// The last object's, whose memory serves the next.
  std::vector<JsonCell> spare_cells_;
};

}  // namespace

bool holds_records(std::string_view key) {
  return is_among(lower_case(trim(key)), "|bids|bidders|coalitions|data|records|rows|values|");
}

bool says_to_minimize(std::string_view key, std::string_view value) {
  return has_any(value.substr(0, 1), "mM") &&
         is_among(lower_case(value), "|min|minimize|minimise|minimum|") &&
         is_among(lower_case(key), "|sense|objective|direction|goal|");
}

RecordText tabulate_records(std::string_view json, const ReadOptions& options) {
  JsonCursor cursor(json);
  std::istream stream(&cursor);
  RecordListener listener(cursor, options);
  nlohmann::json::sax_parse(stream, &listener);
  return std::move(listener).finish();
}

}  // namespace coalix::detail
