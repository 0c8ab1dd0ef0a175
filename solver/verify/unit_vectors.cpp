// A plain dynamic program for an auction under any rules. A state is a number in mixed radix. It
// has a digit for the units of each good and dummy, for the winners so far, and for each limit on
// the units of the bidder whose turn it is.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "verify/checked_auction.hpp"

namespace coalix::reference {
namespace {

class VectorTable {
 public:
  VectorTable(const CheckedAuction& auction, double most_steps)
      : auction_(auction), book_(auction.book), steps_left_(most_steps), most_steps_(most_steps) {
    for (int good = 0; good < auction.goods(); ++good) {
      goods_.push_back(add_digit(book_.quantity(good), auction.allows_surplus()));
    }
    for (const Bid& bid : book_.bids) {
      for (const int dummy : bid.dummies) {
        if (!dummies_.contains(dummy)) dummies_.emplace(dummy, add_digit(1, false));
      }
    }
    const AuctionCheckOptions& rules = auction.options;
    winners_ =
        add_digit(rules.max_winners.value_or(rules.min_winners.value_or(0)), !rules.max_winners);
    shared_states_ = next_place_;
    for (const UnitLimit& limit : rules.max_units) limits_.push_back(add_digit(limit.most, false));
  }

  [[nodiscard]] bool is_within_limits() const { return states_ < 0x1p63 && steps_left_ >= 0; }

  void add_bidder(std::span<const Bid* const> bids, Wide deduction, const Bid* forced) {
    States idle = std::move(best_);
    States winning;
    const bool is_forced = std::ranges::count(bids, forced) > 0;
    if (is_forced) add_bid(*forced, std::exchange(idle, {}), winning);
    for (const Bid* bid : bids) {
      if (bid == forced || !is_within_limits()) continue;
      if (book_.rule == Bids::inclusive) add_bid(*bid, States(winning), winning);
      add_bid(*bid, idle, winning);
    }
    best_ = std::move(idle);
    for (const auto& [own, value] : winning) {
      std::uint64_t state = own % shared_states_;
      if (winners_.add(state, 1)) raise(best_, state, value - deduction);
    }
  }

  [[nodiscard]] Wide optimum() const {
    Wide most = kNever;
    for (const auto& [state, bids] : best_) {
      Wide value = bids;
      bool is_allowed = winners_.in(state) >= auction_.options.min_winners.value_or(0);
      for (int good = 0; const Digit& digit : goods_) {
        const std::int64_t left = digit.most - digit.in(state);
        is_allowed = is_allowed && (left == 0 || !auction_.must_buy(good));
        value += Wide{auction_.reserve(good++)} * auction_.sign() * left;
      }
      if (is_allowed) most = std::max(most, value);
    }
    return most;
  }

 private:
  using States = boost::unordered_flat_map<std::uint64_t, Wide>;

  struct Digit {
    std::uint64_t place = 1;
    std::int64_t most = 0;
    /// Whether it stays at its most, where otherwise more would be forbidden.
    bool saturates = false;

    [[nodiscard]] std::int64_t in(std::uint64_t state) const {
      return static_cast<std::int64_t>(state / place % (most + 1));
    }

    bool add(std::uint64_t& state, std::int64_t count) const {
      const std::int64_t room = most - in(state);
      state += place * std::min(count, room);
      return count <= room || saturates;
    }
  };

  Digit add_digit(std::int64_t most, bool saturates) {
    states_ *= static_cast<double>(most + 1);
    return {std::exchange(next_place_, next_place_ * (most + 1)), most, saturates};
  }

  static void raise(States& states, std::uint64_t state, Wide value) {
    Wide& known = states.try_emplace(state, value).first->second;
    known = std::max(known, value);
  }

  void add_bid(const Bid& bid, const States& from, States& to) {
    std::vector<std::pair<Digit, int>> takes;
    detail::for_each_good(bid, [&](int good, int units) {
      takes.emplace_back(goods_[good], units);
      for (std::size_t i = 0; const UnitLimit& limit : auction_.options.max_units) {
        if (limit.good.value_or(good) == good) takes.emplace_back(limits_[i], units);
        ++i;
      }
    });
    for (const int dummy : bid.dummies) takes.emplace_back(dummies_.at(dummy), 1);
    for (const auto& [before, value] : from) {
      std::uint64_t state = before;
      const auto fits = [&](const auto& take) { return take.first.add(state, take.second); };
      if (std::ranges::all_of(takes, fits)) {
        raise(to, state, value + Wide{bid.value} * auction_.sign());
      }
    }
    steps_left_ -= static_cast<double>(from.size());
    if (to.size() > bit(auction_.options.dp_bits)) steps_left_ = -1;
    auction_.options.progress(std::min(1.0, 1 - steps_left_ / most_steps_));
  }

  const CheckedAuction& auction_;
  const detail::Book& book_;
  double steps_left_;
  double most_steps_;
  double states_ = 1;
  std::uint64_t next_place_ = 1;
  /// Of the digits that outlast a bidder's turn.
  std::uint64_t shared_states_ = 1;
  std::vector<Digit> goods_;
  std::map<int, Digit> dummies_;
  Digit winners_;
  std::vector<Digit> limits_;
  States best_{{0, 0}};
};

}  // namespace

std::optional<Wide> solve_by_vectors(const CheckedAuction& auction, double most_steps,
                                     const Twist& twist) {
  std::vector<std::vector<const Bid*>> bids_of(auction.book.bidders.size());
  for (const Bid& bid : auction.book.bids) bids_of[bid.bidder].push_back(&bid);
  VectorTable table(auction, most_steps);
  for (std::size_t bidder = 0; bidder < bids_of.size() && table.is_within_limits(); ++bidder) {
    const Wide deduction = twist.deductions.empty() ? 0 : twist.deductions[bidder];
    if (deduction != kAbsent) table.add_bidder(bids_of[bidder], deduction, twist.forced);
  }
  return table.is_within_limits() ? std::optional(table.optimum()) : std::nullopt;
}

}  // namespace coalix::reference
