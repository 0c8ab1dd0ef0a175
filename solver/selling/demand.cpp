#include "selling/demand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <ranges>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"

namespace coalix::detail {
namespace {

/// Adds up chances, and how far above 1 the rounding of their decimals may have put them.
class ChanceSum {
 public:
  /// An excess up to this is not worth a word.
  static constexpr double kUnseen = 1e-9;

  /// A chance with three decimals or more, such as 0.167, may stand for one that is a little less.
  /// So may one with very many, if it was a float32.
  void add(double chance) {
    total += chance;
    for (const double scale : {1e2, 1e3, 1e4, 1e5, 1e6, 1e7}) {
      if (std::round(chance * scale) / scale != chance) continue;
      if (scale > 1e2) rounding_ += 0.499 / scale;
      return;
    }
    rounding_ += 5e-9 + 0x1p-23 * chance;
  }

  [[nodiscard]] bool is_too_much() const {
    constexpr double kMostRounding = 0.005;
    return total > 1 + kUnseen + std::min(rounding_, kMostRounding);
  }

  double total = 0;

 private:
  double rounding_ = 0;
};

}  // namespace

Auction book_of_requests(const std::vector<Good>& goods, const std::vector<Request>& requests) {
  std::vector<Bid> bids;
  std::vector<Arrival> arrivals;
  for (const Request& request : requests) {
    bids.push_back(
        {.goods = request.goods, .value = request.value, .quantities = request.quantities});
    arrivals.push_back({request.probability, request.period});
  }
  Book book = Book::of(
      Auction::from_bids(static_cast<int>(goods.size()), std::move(bids)).with_goods(goods));
  book.arrivals = std::move(arrivals);
  return std::move(book).wrap();
}

void check_horizon(const SellOptions& options) {
  const std::string periods = option_name("periods");
  const std::string discount = option_name("discount");
  if (!options.periods && !options.discount) {
    throw InputError(
        fmt::format("give {} if the selling ends, and otherwise {}", periods, discount));
  }
  if (options.periods && (*options.periods < 1 || *options.periods > kMostPeriods)) {
    throw InputError(
        fmt::format("{} must be from 1 to {}, not {}", periods, kMostPeriods, *options.periods));
  }
  if (options.discount && (*options.discount < 0 || !(*options.discount <= 1))) {
    throw InputError(fmt::format("{} is what money is worth a period later, from 0 to 1, not {}",
                                 discount, *options.discount));
  }
  if (!options.periods && options.discount == 1) {
    throw InputError(fmt::format("without {}, {} must be below 1", periods, discount));
  }
}

Demand::Demand(Auction requests, const SellOptions& options)
    : periods(options.periods),
      discount(options.discount.value_or(1)),
      requests_(std::move(requests)) {
  check_horizon(options);
  check_terms();
  group_requests();
}

void Demand::check_terms() const {
  const Book& all = book();
  for (std::size_t good = 0; good < all.stock.size(); ++good) {
    if (all.stock[good].reserve.value_or(0) == 0) continue;
    throw InputError(
        fmt::format("the good {} has a reserve, but what stays unsold earns nothing here; leave "
                    "the reserve out",
                    quote(all.goods[good])));
  }
  const double sales = periods ? *periods : 1 / (1 - discount);
  for (std::size_t i = 0; const auto& [probability, period, line] : all.arrivals) {
    const auto fail = [&, request = i](const std::string& fault) {
      throw InputError(fmt::format("{}: {}", origin_of(request), fault));
    };
    if (probability < 0 || !(probability <= 1)) {
      fail(fmt::format("the probability is {}, but must be from 0 to 1", probability));
    }
    if (period && *period < 1) {
      fail(fmt::format("there is no period {}; they count from 1", *period));
    }
    if (period && !periods) {
      fail("the request has a period, so give the last with " + option_name("periods"));
    }
    if (std::abs(all.bids[i++].value) * sales > kLargestValue) {
      fail("the sum of this value over all periods may overflow; scale the values down");
    }
  }
}

void Demand::group_requests() {
  const Book& all = book();
  std::size_t too_late = 0;
  for (std::size_t i = 0; i < all.arrivals.size(); ++i) {
    const std::optional<int> period = all.arrivals[i].period;
    if (period > periods) {
      ++too_late;
    } else if (all.arrivals[i].probability > 0) {
      (period ? by_period_[*period] : always_).requests.push_back(i);
    }
  }
  if (too_late > 0) {
    notes.push_back(fmt::format("{} would come after the last period, and cannot be sold",
                                format_count(too_late, "request")));
  }

  ChanceSum common;
  for (const Good& good : all.stock) common.add(good.restock);
  if (common.is_too_much()) {
    throw InputError(
        fmt::format("the goods' chances to restock add up to {:.12g}, but at most one unit comes "
                    "back in a period; make the periods shorter",
                    common.total));
  }
  const bool restocks = common.total > 0;
  double most = 0;
  const auto add_up = [&](Group& group, ChanceSum sum, const std::string& when) {
    std::optional<std::size_t> culprit;
    for (const std::size_t request : group.requests) {
      sum.add(all.arrivals[request].probability);
      if (!culprit && sum.total > 1 + ChanceSum::kUnseen) culprit = request;
    }
    if (sum.is_too_much()) {
      throw InputError(fmt::format(
          "{}: here the chances of {}{} pass 1, and they add up to {:.12g}; a period has one event "
          "at most, so make the periods shorter and the chances less",
          origin_of(culprit.value_or(0)), when, restocks ? ", with those to restock," : "",
          sum.total));
    }
    group.total = sum.total;
    most = std::max(most, sum.total);
    return sum;
  };
  common = add_up(always_, common, "a period");
  for (auto& [period, group] : by_period_) add_up(group, common, fmt::format("period {}", period));
  if (most > 1 + ChanceSum::kUnseen) {
    notes.push_back(fmt::format(
        "the chances of a period add up to {:.12g}, as if they were rounded; they were scaled to 1",
        most));
  }
}

std::string Demand::origin_of(std::size_t request) const {
  const std::optional<std::size_t> line = book().arrivals[request].line;
  return line ? fmt::format("line {}", *line) : fmt::format("request {}", request);
}

const Demand::Group* Demand::only_in(int period) const {
  const auto found = by_period_.find(period);
  return found == by_period_.end() ? nullptr : &found->second;
}

std::size_t Demand::most_events() const {
  std::size_t own = 0;
  for (const Group& group : by_period_ | std::views::values) {
    own = std::max(own, group.requests.size());
  }
  return own + always_.requests.size() +
         std::ranges::count_if(book().stock, [](const Good& good) { return good.restock > 0; });
}

std::vector<int> Demand::stock(const UnitsLeft& left) const {
  const Book& all = book();
  std::vector<int> units(all.goods.size());
  for (int good = 0; good < std::ssize(units); ++good) units[good] = all.quantity(good);
  for (const auto& [good, count] : left) {
    if (good < 0 || good >= std::ssize(units)) {
      throw InputError(fmt::format("{} has good {}, but the {} goods count from 0",
                                   option_name("left"), good, units.size()));
    }
    if (count < 0 || count > units[good]) {
      throw InputError(fmt::format("{} has {} of {}, but that must be from 0 to its quantity, {}",
                                   option_name("left"), count, quote(all.goods[good]),
                                   units[good]));
    }
    units[good] = count;
  }
  return units;
}

std::vector<int> Demand::reach(std::vector<int> stock) const {
  for (std::size_t i = 0; const Good& good : book().stock) {
    if (good.restock > 0) stock[i] = good.quantity;
    ++i;
  }
  return stock;
}

}  // namespace coalix::detail
