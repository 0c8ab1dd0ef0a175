#include "io/start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <unordered_map>

#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "io/cells/names.hpp"
#include "io/cells/units.hpp"
#include "io/read.hpp"
#include "io/result_file.hpp"
#include "io/result_table.hpp"
#include "model/book.hpp"

namespace coalix::detail {
namespace {

using reference::ClaimedCoalition, reference::ClaimedWinner;

/// A table's name may have got an apostrophe, lest a spreadsheet run it.
std::optional<int> find_name(std::string_view name, const NameIndex& index) {
  const std::optional<int> found = index.find(name);
  return !found && name.starts_with('\'') ? index.find(name.substr(1)) : found;
}

class BidFinder {
 public:
  BidFinder(const Book& book, std::span<const ClaimedWinner> winners)
      : book_(book),
        goods_(NameIndex::of_game(book.goods)),
        bidders_(NameIndex::of_game(book.bidders)) {
    for (const ClaimedWinner& winner : winners) {
      if (!winner.bid.empty()) by_id_[winner.bid];
      if (winner.bid.empty()) by_bidder_[number_of("bidder", winner.bidder, bidders_)];
    }
    for (std::size_t bid = 0; bid < book.bids.size(); ++bid) {
      const auto file_under = [bid](auto& index, const auto& key) {
        if (const auto wanted = index.find(key); wanted != index.end()) {
          wanted->second.push_back(bid);
        }
      };
      file_under(by_id_, book.id(bid));
      file_under(by_bidder_, book.bids[bid].bidder);
    }
  }

  [[nodiscard]] Winner find(const ClaimedWinner& claimed) const {
    std::optional<int> bidder;
    if (!claimed.bidder.empty()) bidder = number_of("bidder", claimed.bidder, bidders_);
    std::vector<int> goods;
    goods.reserve(claimed.goods.size());
    for (const std::string& good : claimed.goods) {
      const auto counted = find_name(good, goods_) ? std::nullopt : split_count(good, {});
      goods.push_back(number_of("good", counted ? counted->name : good, goods_));
    }
    std::ranges::sort(goods);
    const std::optional<Winner> found = book_.tables.empty() ? in_list(claimed.bid, bidder, goods)
                                                             : in_table(claimed.bid, bidder, goods);
    if (found) return *found;
    throw InputError(
        fmt::format("the start has {}{}{}, but the auction has no such bid",
                    claimed.bid.empty() ? "a bid" : "bid " + quote(claimed.bid),
                    bidder ? " of " + quote(claimed.bidder) : "",
                    goods.empty() ? "" : " for " + format_some_agents(goods, book_.goods)));
  }

 private:
  static int number_of(std::string_view noun, std::string_view name, const NameIndex& index) {
    if (const std::optional<int> found = find_name(name, index)) return *found;
    throw InputError(fmt::format("the start names the {} {}, but the auction has no such name",
                                 noun, quote(name)));
  }

  /// Of several that fit, the best.
  [[nodiscard]] std::optional<Winner> in_list(const std::string& id, std::optional<int> bidder,
                                              const std::vector<int>& goods) const {
    std::optional<Winner> best;
    for (const std::size_t index : id.empty() ? by_bidder_.at(bidder.value_or(0)) : by_id_.at(id)) {
      const Bid& bid = book_.bids[index];
      const bool fits = bid.bidder == bidder.value_or(bid.bidder) &&
                        (bid.goods == goods || (goods.empty() && !id.empty()));
      if (fits && (!best || bid.value > best->value)) best = {bid.bidder, index, {}, bid.value};
    }
    return best;
  }

  static std::optional<Winner> in_table(const std::string& id, std::optional<int> bidder,
                                        const std::vector<int>& goods) {
    const std::optional<Mask> bundle = id.empty() ? mask_of(goods) : parse_whole<Mask>(id);
    if (!bidder || !bundle || (!goods.empty() && mask_of(goods) != bundle)) return std::nullopt;
    return Winner{*bidder, *bundle};
  }

  const Book& book_;
  NameIndex goods_;
  NameIndex bidders_;
  /// The bids that some winner may mean.
  std::unordered_map<std::string, std::vector<std::size_t>> by_id_;
  std::unordered_map<int, std::vector<std::size_t>> by_bidder_;
};

/// Returns of_json(bytes), which may hold no answer, or else of_table(text).
auto read_answer(const std::string& path, const std::function<void()>& poll, auto of_json,
                 auto of_table) {
  const FileBytes file = unpack(open_file(path, poll), path, {.poll = poll});
  const std::string_view text = as_utf8(file.bytes);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) throw InputError("the file is empty");
  if (text[first] != '{' && text[first] != '[') return of_table(Text{text, file.is_tabbed});
  if (auto answer = of_json(text)) return *std::move(answer);
  throw InputError("this result holds no answer");
}

}  // namespace

std::vector<Coalition> find_start(std::span<const ClaimedCoalition> coalitions, const Game& game) {
  if (coalitions.empty() && game.agents() > 0) throw InputError("the partition has no coalitions");
  const NameIndex index = NameIndex::of_game(game.names());
  std::vector<Coalition> start;
  for (const ClaimedCoalition& coalition : coalitions) {
    std::vector<int>& members = start.emplace_back().members;
    for (const std::string& name : coalition.members) {
      const std::optional<int> agent = find_name(name, index);
      if (!agent) throw InputError("the partition " + index.unknown(name));
      members.push_back(*agent);
    }
  }
  return start;
}

std::vector<Winner> find_start(std::span<const ClaimedWinner> winners, const Auction& auction) {
  const BidFinder finder(Book::of(auction), winners);
  std::vector<Winner> start;
  for (const ClaimedWinner& winner : winners) start.push_back(finder.find(winner));
  return start;
}

SavedPartition read_partition(const std::string& path, const Game& game,
                              const std::function<void()>& poll) {
  SavedPartition saved;
  const auto of_json = [&](std::string_view json) {
    reference::Claim claim = parse_result(json, poll);
    saved.minimize = claim.minimize;
    return std::move(claim.coalitions);
  };
  saved.coalitions = find_start(read_answer(path, poll, of_json, parse_partition_table), game);
  return saved;
}

std::vector<Coalition> read_start(const std::string& path, const Game& game,
                                  const std::function<void()>& poll) {
  return read_partition(path, game, poll).coalitions;
}

std::vector<Winner> read_start(const std::string& path, const Auction& auction,
                               const std::function<void()>& poll) {
  const auto of_json = [&](std::string_view json) {
    return parse_auction_result(json, poll).winners;
  };
  return find_start(read_answer(path, poll, of_json, parse_winner_table), auction);
}

}  // namespace coalix::detail
