#include "api/start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <tuple>

#include "api/list_rules.hpp"
#include "base/text.hpp"
#include "device/ruled_view.hpp"
#include "prune/valuation_pricer.hpp"

namespace coalix::detail {
namespace {

template <class... Arguments>
[[noreturn]] void refuse_as(std::string_view subject, fmt::format_string<Arguments...> fault,
                            Arguments&&... arguments) {
  throw InputError(
      fmt::format("{} {}", subject, fmt::format(fault, std::forward<Arguments>(arguments)...)));
}

template <class... Arguments>
[[noreturn]] void refuse_start(fmt::format_string<Arguments...> fault, Arguments&&... arguments) {
  refuse_as("the start", fault, std::forward<Arguments>(arguments)...);
}

[[noreturn]] void refuse_as_forbidden(const Coalition& coalition, const Game& game) {
  refuse_start("holds {}, which the game forbids",
               format_some_agents(coalition.members, game.names()));
}

/// Each agent's place in the partition.
std::vector<int> labels_of(const Game& game, std::span<const Coalition> partition,
                           std::string_view subject = "the start") {
  std::vector<int> labels(game.agents(), -1);
  for (int label = 0; const Coalition& coalition : partition) {
    if (coalition.members.empty()) refuse_as(subject, "has an empty coalition");
    for (const int agent : coalition.members) {
      if (agent < 0 || agent >= game.agents()) {
        refuse_as(subject, "has agent {}, but the game has {}", agent,
                  format_count(game.agents(), "agent"));
      }
      if (labels[agent] >= 0) refuse_as(subject, "has {} twice", quote(game.names()[agent]));
      labels[agent] = label;
    }
    ++label;
  }
  return labels;
}

/// A bid of a list, or a bundle of a table.
WinningBid find_bid(const AuctionTerms& terms, const Winner& winner, Planner& planner) {
  const Book& book = terms.book;
  const auto& [bidder, bid] = std::tie(winner.bidder, winner.bid);
  if (bidder < 0 || bidder >= std::ssize(book.bidders)) {
    refuse_start("has bidder {}, but the auction has {}", bidder,
                 format_count(book.bidders.size(), "bidder"));
  }
  if (bid < book.bids.size() && book.bids[bid].bidder == bidder) return terms.winning(bid);
  if (!book.tables.empty() && bid < bit(static_cast<int>(book.goods.size()))) {
    const double value = planner.values_of(*book.tables[bidder], {&bid, 1}, Sense::maximize)[0];
    if (!(value <= kLargestValue)) throw InvalidBid(bidder, {bid, value});
    if (value != kForbidden && (bid != 0 || value != 0)) return {bidder, bid, value};
  }
  refuse_start("has bid {} of {}, who made no such bid", bid, quote(book.bidders[bidder]));
}

}  // namespace

void validate_partition(const Game& game, std::span<const Coalition> partition,
                        const Options& options, std::string_view subject) {
  std::vector<int> missing;
  for (int agent = 0; const int label : labels_of(game, partition, subject)) {
    if (label < 0) missing.push_back(agent);
    ++agent;
  }
  if (!missing.empty()) {
    refuse_as(subject, "leaves out {}", format_some_agents(missing, game.names()));
  }

  const std::string count = format_count(partition.size(), "coalition");
  if (const auto least = options.min_coalitions; least && *least > std::ssize(partition)) {
    refuse_as(subject, "has {}, but min-coalitions is {}", count, *least);
  }
  if (const auto most = options.max_coalitions; most && *most < std::ssize(partition)) {
    refuse_as(subject, "has {}, but max-coalitions is {}", count, *most);
  }
  Columns columns;
  for (const Coalition& coalition : partition) columns.add(coalition.members, 0, 0);
  if (const auto breach = describe_breach(game, columns, options)) {
    refuse_as(subject, "breaks a rule: {}", *breach);
  }
}

void validate_start(const Game& game, const Options& options) {
  if (!options.start.empty()) validate_partition(game, options.start, options, "the start");
}

Solution start_of_game(const Game& game, const Options& options, Planner& planner) {
  std::vector<Mask> masks;
  masks.reserve(options.start.size());
  for (const Coalition& coalition : options.start) masks.push_back(mask_of(coalition.members));
  const std::vector<double> values =
      planner.values_of(GameAccess::source(game), masks, sense_of(options));
  Solution start;
  for (std::size_t i = 0; i < masks.size(); ++i) {
    if (values[i] == kForbidden) refuse_as_forbidden(options.start[i], game);
    if (!(values[i] <= kLargestValue)) throw InvalidValue({masks[i], values[i]});
    start.parts.push_back({masks[i], values[i]});
  }
  return start;
}

Labelling start_by_members(const Game& game, const Source& source, const Options& options) {
  Labelling labels = labels_of(game, options.start);
  for (std::size_t i = 0; const std::vector<int>& members : groups_of(labels)) {
    const Coalition& given = options.start[i++];
    if (source.value_of(members, sense_of(options)) == kForbidden) refuse_as_forbidden(given, game);
  }
  return labels;
}

Solution start_of_list(const Game& game, const Options& options, const Columns& listed) {
  const std::vector<int> labels = labels_of(game, options.start);
  std::vector<bool> is_listed(options.start.size());
  Solution start;
  for (std::size_t j = 0; j < listed.size(); ++j) {
    const Column column = listed[j];
    const int label = labels[column.members.front()];
    const auto is_within = [&](int agent) { return labels[agent] == label; };
    if (column.members.size() == options.start[label].members.size() &&
        column.value != kForbidden && std::ranges::all_of(column.members, is_within)) {
      is_listed[label] = true;
      start.parts.push_back({j, column.value});
    }
  }
  for (std::size_t i = 0; i < is_listed.size(); ++i) {
    if (!is_listed[i]) refuse_as_forbidden(options.start[i], game);
  }
  return start;
}

WinningBids start_of_auction(const AuctionTerms& terms, std::span<const Winner> start,
                             Planner& planner) {
  WinningBids bids;
  for (const Winner& winner : start) bids.push_back(find_bid(terms, winner, planner));
  std::ranges::sort(bids, {}, [](const WinningBid& won) { return std::tie(won.bidder, won.bid); });
  if (const auto breach = start.empty() ? std::nullopt : terms.breach_by(bids)) {
    refuse_start("{}", *breach);
  }
  return bids;
}

}  // namespace coalix::detail
