// The JSON of the Spectrum Auction Test Suite: [{"bidder": 0, "bids": [{"licenses": [1, 3],
// "value": "46.9"}]}], or one bidder's list of bids alone. It is read as a stream of events, which
// keeps their lines and builds no tree.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <istream>
#include <nlohmann/json.hpp>
#include <span>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "io/book_draft.hpp"
#include "io/json_text.hpp"
#include "io/list_draft.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

using nlohmann::json;

constexpr std::string_view kBidsWanted =
    R"(give a list like [{"bidder": 0, "bids": [{"licenses": [1, 3], "value": 46.9}]}])";

/// What the next value stands for.
enum class Role : std::uint8_t { entries, entry, bidder, bids, licenses, license, value, other };

/// An object, which is a bidder or a bid, as far as it has been read.
struct SatsObject {
  std::size_t line = 0;
  std::size_t first_bid = 0;
  std::optional<int> bidder = {};
  bool has_bids = false;
  bool has_goods = false;
  std::vector<int> goods = {};
  std::optional<double> value = {};
};

class BidListener final : public json::json_sax_t {
 public:
  BidListener(JsonCursor& cursor, const AuctionReadOptions& options)
      : cursor_(cursor),
        options_(options),
        draft_(options),
        goods_(options.names, kMaxListedAgents, "good"),
        names_are_for_numbers_(std::ranges::none_of(options.names, is_digits)) {}

  AuctionReading finish() && {
    auto [names, place] = goods_.finish();
    draft_.book.goods = std::move(names);
    if (has_named_bidder_ && unowned_line_) {
      throw InputError(
          fmt::format(R"(line {}: the bid has no "bidder", though others have)", *unowned_line_));
    }
    for (Bid& bid : draft_.book.bids) {
      if (!has_named_bidder_) bid.bidder = draft_.bidder({"0"});
      for (int& good : bid.goods) good = place[good];
    }
    return std::move(draft_).finish("SATS JSON", options_.bids.value_or(Bids::exclusive));
  }

  bool number_integer(std::int64_t number) override { return take(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) override { return take(std::to_string(number)); }
  bool number_float(double number, const std::string&) override {
    return take(fmt::to_string(number));
  }
  bool string(std::string& text) override { return take(trim(text)); }
  bool null() override { return pass("null"); }
  bool boolean(bool truth) override { return pass(truth ? "true" : "false"); }
  bool binary(json::binary_t&) override { return pass("bytes"); }

  bool start_array(std::size_t) override {
    Role inner = Role::entry;
    if (role() == Role::licenses) {
      entries_.back().has_goods = true;
      inner = Role::license;
    } else if (role() == Role::bids) {
      entries_.back().has_bids = true;
    } else if (role() != Role::entries) {
      pass("a list");
      inner = Role::other;
    }
    roles_.push_back(inner);
    return true;
  }

  bool end_array() override {
    roles_.pop_back();
    return true;
  }

  bool start_object(std::size_t) override {
    if (role() == Role::entry || role() == Role::entries) {
      entries_.push_back({cursor_.line(), draft_.book.bids.size()});
    } else {
      pass("an object");
      ++other_objects_;
    }
    roles_.push_back(Role::other);
    return true;
  }

  bool end_object() override {
    roles_.pop_back();
    if (other_objects_ > 0) {
      --other_objects_;
    } else {
      SatsObject entry = std::move(entries_.back());
      entries_.pop_back();
      end(std::move(entry));
    }
    return true;
  }

  bool key(std::string& key) override {
    if (other_objects_ == 0) roles_.back() = role_of(lower_case(trim(key)), entries_.back());
    return true;
  }

  bool parse_error(std::size_t, const std::string& token, const json::exception& error) override {
    throw InputError(fmt::format(
        "this is not JSON ({}){}", json_fault(error),
        is_not_finite(token) ? fmt::format("; JSON has no Infinity or NaN, so {}", kMendBid) : ""));
  }

 private:
  [[nodiscard]] Role role() const { return roles_.back(); }

  [[noreturn]] void fail(std::string_view problem) {
    throw InputError(fmt::format("line {}: {}", cursor_.line(), problem));
  }

  Role role_of(const std::string& key, const SatsObject& entry) {
    const auto once = [&](Role role, bool seen) {
      if (seen) fail(fmt::format("the object has {} twice; keep one", quote(key)));
      return role;
    };
    if (key == "quantities") {
      fail(
          "these are XOR-Q bids, on quantities of generic goods, which are not supported; export "
          "XOR bids from SATS");
    }
    if (key == "bidder") return once(Role::bidder, entry.bidder.has_value());
    if (key == "bids") return once(Role::bids, entry.has_bids);
    if (key == "value") return once(Role::value, entry.value.has_value());
    if (key == "licenses") return once(Role::licenses, entry.has_goods);
    return Role::other;
  }

  /// For a value that has no role, or else is of the wrong kind.
  bool pass(std::string_view what) {
    if (role() != Role::other) fail(fmt::format("did not expect {}; {}", what, kBidsWanted));
    return true;
  }

  bool take(std::string_view text) {
    const KeyText key{text, cursor_.line()};
    if (role() == Role::bidder && !text.empty()) {
      entries_.back().bidder = draft_.bidder(key);
      has_named_bidder_ = true;
    } else if (role() == Role::value) {
      std::optional<double>& value = entries_.back().value = parse_whole<double>(text);
      if (!value) key.fail("is not a number that a double can hold; write it like 1234.5");
      check_bid_value(*value, key.line);
    } else if (role() == Role::license) {
      entries_.back().goods.push_back(good(key));
    } else {
      pass(quote(text));
    }
    return true;
  }

  int good(const KeyText& key) {
    const std::optional<unsigned> number = parse_whole<unsigned>(key.text);
    if (names_are_for_numbers_ && number && *number < options_.names.size()) {
      return static_cast<int>(*number);
    }
    return goods_.agent(*spellings_.emplace(key.text).first, key);
  }

  void end(SatsObject entry) {
    std::vector<Bid>& bids = draft_.book.bids;
    if (entry.has_goods && entry.value && !entry.has_bids) {
      draft_.add({kNobody, std::move(entry.goods), *entry.value}, entry.line);
    } else if (entry.has_goods || entry.value || !entry.has_bids) {
      throw InputError(fmt::format(
          R"(line {}: an object must have either "bids", or "licenses" and "value"; {})",
          entry.line, kBidsWanted));
    }
    for (Bid& bid : std::span(bids).subspan(entry.first_bid)) {
      if (bid.bidder != kNobody) continue;
      bid.bidder = entry.bidder.value_or(kNobody);
      if (!entry.bidder && entries_.empty() && !unowned_line_) unowned_line_ = entry.line;
    }
    if (entry.has_bids && !entry.bidder && roles_.size() > 1) {
      throw InputError(fmt::format(R"(line {}: these bids have no "bidder")", entry.line));
    }
  }

  static constexpr int kNobody = -1;

  JsonCursor& cursor_;
  const AuctionReadOptions& options_;
  BookDraft draft_;
  std::unordered_set<std::string> spellings_;
  NameIndex goods_;
  /// Whether --names says what to call licenses 0, 1 and so on.
  bool names_are_for_numbers_;
  /// One for the file, and one for each list or object that is open.
  std::vector<Role> roles_{Role::entries};
  std::vector<SatsObject> entries_;
  /// The open objects that are no entries.
  int other_objects_ = 0;
  bool has_named_bidder_ = false;
  std::optional<std::size_t> unowned_line_;
};

}  // namespace

AuctionReading read_sats(std::string_view text, const AuctionReadOptions& options) {
  JsonCursor cursor(text);
  std::istream stream(&cursor);
  BidListener listener(cursor, options);
  json::sax_parse(stream, &listener);
  return std::move(listener).finish();
}

}  // namespace coalix::detail
