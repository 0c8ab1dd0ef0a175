// A seller's problem, checked: the requests and returns of each period, and how long she sells.
#pragma once

#include <coalix/sell.hpp>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/book.hpp"

namespace coalix::detail {

constexpr int kMostPeriods = 1'000'000'000;

class Demand {
 public:
  /// Some requests, by their places in the book, and the chance of any event along with them.
  struct Group {
    std::vector<std::size_t> requests;
    double total = 0;
  };

  /// The auction has an arrival for each bid. Throws InputError.
  Demand(Auction requests, const SellOptions& options);

  [[nodiscard]] const Book& book() const { return Book::of(requests_); }

  /// Those that may come in any period.
  [[nodiscard]] const Group& always() const { return always_; }

  /// Those of this period alone, if it has any.
  [[nodiscard]] const Group* only_in(int period) const;

  /// The most events that any period has.
  [[nodiscard]] std::size_t most_events() const;

  /// The units of each good. Throws InputError.
  [[nodiscard]] std::vector<int> stock(const UnitsLeft& left) const;

  /// The most units of each good that there can ever be, after this stock.
  [[nodiscard]] std::vector<int> reach(std::vector<int> stock) const;

  std::optional<int> periods;
  double discount;
  std::vector<std::string> notes;

 private:
  void check_terms() const;
  void group_requests();
  /// "line 3", or "request 1".
  [[nodiscard]] std::string origin_of(std::size_t request) const;

  Auction requests_;
  Group always_;
  std::map<int, Group> by_period_;
};

/// As bids that each have an arrival. Throws InputError.
Auction book_of_requests(const std::vector<Good>& goods, const std::vector<Request>& requests);

/// Throws InputError unless the options say how long the selling lasts.
void check_horizon(const SellOptions& options);

}  // namespace coalix::detail
