// Selling over time, against a plain recursion and a simulation.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstring>

#include "model/dice.hpp"
#include "selling/floor_tables.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

using Stock = std::vector<int>;

struct Shop {
  std::vector<Good> goods;
  std::vector<Request> requests;

  [[nodiscard]] Stock full() const {
    Stock stock;
    for (const Good& good : goods) stock.push_back(good.quantity);
    return stock;
  }

  [[nodiscard]] std::size_t index(const Stock& stock) const {
    std::size_t place = 0;
    for (std::size_t g = 0; g < goods.size(); ++g) {
      place = place * (goods[g].quantity + 1) + stock[g];
    }
    return place;
  }

  [[nodiscard]] Stock stock(std::size_t place) const {
    Stock units(goods.size());
    for (std::size_t g = goods.size(); g-- > 0; place /= goods[g].quantity + 1) {
      units[g] = static_cast<int>(place % (goods[g].quantity + 1));
    }
    return units;
  }
};

std::optional<Stock> after_selling(const Request& request, Stock stock) {
  for (std::size_t k = 0; k < request.goods.size(); ++k) {
    stock[request.goods[k]] -= request.quantities.empty() ? 1 : request.quantities[k];
  }
  return std::ranges::min(stock) < 0 ? std::nullopt : std::optional(stock);
}

UnitsLeft by_good(const Stock& stock) {
  UnitsLeft left;
  for (int good = 0; good < std::ssize(stock); ++good) left[good] = stock[good];
  return left;
}

/// With `periods`, some requests come in one period only.
Shop random_shop(const Stock& quantities, std::uint64_t seed, bool restocks, int periods = 0) {
  constexpr int kRequests = 9;
  detail::Dice dice(seed);
  const int goods = static_cast<int>(quantities.size());
  Shop shop;
  for (const int quantity : quantities) {
    shop.goods.push_back(
        {.quantity = quantity,
         .restock = restocks && dice.below(4) > 0 ? 0.3 * dice.uniform() / goods : 0});
  }
  for (int i = 0; i < kRequests; ++i) {
    Request& request = shop.requests.emplace_back(
        Request{dice.order(goods), 100 * dice.uniform() - 5, 0.7 * dice.uniform() / kRequests});
    request.goods.resize(std::min(goods, 1 + dice.below(3)));
    for (const int good : request.goods) {
      request.quantities.push_back(1 + dice.below(1 + quantities[good] / 2));
    }
    if (periods > 0 && i % 3 == 0) request.period = 1 + dice.below(periods);
  }
  return shop;
}

using Revenues = std::vector<long double>;

/// One period back, by the chance of each outcome.
Revenues plain_period(const Shop& shop, const Revenues& later, int period, long double discount,
                      bool takes_all) {
  Revenues now(later.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    const Stock stock = shop.stock(i);
    const long double unchanged = discount * later[i];
    long double rest = 1;
    for (const Request& request : shop.requests) {
      const std::optional<Stock> after = after_selling(request, stock);
      if (!after || request.period.value_or(period) != period) continue;
      const long double taken = request.value + discount * later[shop.index(*after)];
      now[i] += request.probability * (takes_all ? taken : std::max(taken, unchanged));
      rest -= request.probability;
    }
    for (std::size_t g = 0; g < stock.size(); ++g) {
      Stock after = stock;
      if (++after[g] > shop.goods[g].quantity) continue;
      now[i] += shop.goods[g].restock * discount * later[shop.index(after)];
      rest -= shop.goods[g].restock;
    }
    now[i] += rest * unchanged;
  }
  return now;
}

/// Those of each period in turn, and then zeros.
std::vector<Revenues> plain_recursion(const Shop& shop, int periods, double discount,
                                      bool takes_all = false) {
  std::vector tables(periods + 1, Revenues(shop.index(shop.full()) + 1));
  for (int period = periods; period > 0; --period) {
    tables[period - 1] = plain_period(shop, tables[period], period, discount, takes_all);
  }
  return tables;
}

void check_floor(double floor, const Shop& shop, const Request& request, const Stock& stock,
                 const Revenues& later, double discount, double tolerance = 1e-10) {
  const std::optional<Stock> after = after_selling(request, stock);
  REQUIRE(std::isnan(floor) == !after);
  if (!after) return;
  const long double expected = discount * (later[shop.index(stock)] - later[shop.index(*after)]);
  CHECK_THAT(floor, WithinAbs(static_cast<double>(expected), tolerance));
}

/// The most by which an .npy file's array is off.
long double largest_difference(const std::string& file, const Revenues& expected) {
  Values found(expected.size());
  REQUIRE(file.size() == file.find('\n') + 1 + found.size() * sizeof(double));
  std::memcpy(found.data(), &file[file.find('\n') + 1], found.size() * sizeof(double));
  long double most = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const long double off = std::abs(found[i] - expected[i]); !(off <= most)) most = off;
  }
  return most;
}

TEST_CASE("Tiles cover the states, and differ within only where a GPU looks") {
  const Stock capacity = GENERATE(Stock{524'288, 4, 4, 4, 4}, Stock{262'143, 4, 4, 4, 4},
                                  Stock{8, 16, 16, 2, 4, 4, 4, 4, 4, 4, 2, 2});
  const detail::StockStates states(capacity);
  std::uint64_t next = 0;
  detail::PackedUnits varying = 0;
  for (const detail::StockTile& tile : states.tiles) {
    if (tile.first == next) next += tile.size;
    varying |= tile.stock ^ (tile.stock + states.within_tile[tile.size - 1]);
  }
  CHECK(next == states.count);
  CHECK(4 * states.count >= states.tiles.size() * detail::kStockTileSize);
  // Some border lies above all that varies.
  CHECK(static_cast<detail::TileUnits>(states.borders) > varying);
  const detail::StockTile last = states.tiles.back();
  CHECK(last.stock + states.within_tile[last.size - 1] == states.place(capacity).units);
}

TEST_ON_EACH_DEVICE(plain_selling, "Selling gives a plain recursion's revenue from every stock") {
  // Tiles of all goods, of some, of part of one, and with a short one at the end of each run.
  const Stock quantities =
      GENERATE(Stock{1}, Stock{3, 0, 4}, Stock(12, 1), Stock{2500}, Stock{2, 2100}, Stock{1100, 2},
               Stock{2, 70, 30}, Stock{3, 31, 63});
  const int seed = GENERATE(1, 2);
  CAPTURE(quantities, seed);
  const int periods = kSanitized ? 2 : 6;
  const double discount = seed == 1 ? 1 : 0.9;
  const Shop shop = random_shop(quantities, seed, seed == 2, periods);
  const Stock start = shop.stock(shop.index(shop.full()) * 3 / (2 + seed));
  const Folder folder;
  const SellResult result = sell(shop.goods, shop.requests,
                                 {.periods = periods,
                                  .discount = discount,
                                  .left = by_good(start),
                                  .values = folder.path() / "v.npy",
                                  .device = device,
                                  .threads = 3});
  REQUIRE(result.status == Status::optimal);
  CHECK(result.device == device);

  const std::vector<Revenues> best = plain_recursion(shop, periods, discount);
  CHECK(largest_difference(folder.read("v.npy"), best[0]) < 1e-11);
  CHECK(std::abs(result.value - best[0][shop.index(start)]) <= result.error);
  CHECK(result.error < 1e-10);
  const auto first_come =
      static_cast<double>(plain_recursion(shop, periods, discount, true)[0][shop.index(start)]);
  CHECK_THAT(result.first_come_value, WithinAbs(first_come, 1e-11));
  for (std::size_t i = 0; const Request& request : shop.requests) {
    const auto [floor, accept] = result.requests.at(i++);
    check_floor(floor, shop, request, start, best[1], discount);
    CHECK(accept == (request.value >= floor));
  }
}

TEST_ON_EACH_DEVICE(endless_selling, "Value iteration ends within the error that it states") {
  const int seed = GENERATE(1, 2, 3, 4);
  const double discount = GENERATE(0.0, 0.5, 0.97);
  CAPTURE(seed, discount);
  const Shop shop = random_shop({2, 3, 1}, seed, seed > 1);
  const Stock start = {seed % 3, 3, 1};
  const SellResult result = sell(shop.goods, shop.requests,
                                 {.discount = discount, .left = by_good(start), .device = device});
  REQUIRE(result.status == Status::optimal);
  const int periods = discount < 0.9 ? 70 : 1500;
  const Revenues best = plain_recursion(shop, periods, discount)[0];
  CHECK(std::abs(result.value - best[shop.index(start)]) <= result.error);
  CHECK(result.error <= 1e-9 * result.value);
  const auto first_come =
      static_cast<double>(plain_recursion(shop, periods, discount, true)[0][shop.index(start)]);
  CHECK_THAT(result.first_come_value, WithinRel(first_come, 2e-9));
  for (std::size_t i = 0; const Request& request : shop.requests) {
    check_floor(result.requests.at(i++).floor, shop, request, start, best, discount, 1e-5);
    check_floor(result.floor(request, UnitsLeft(), 99), shop, request, shop.full(), best, discount,
                1e-5);
  }
}

TEST_CASE("A discount near 1 ends soon: with a proof, or else with what doubles can prove") {
  const std::vector<Request> requests{{{0}, 10, 0.25}};
  const double discount = 1 - 1e-12;
  // The unit is in two thirds of the time.
  const SellResult renting = sell({{.restock = 0.5}}, requests, {.discount = discount});
  CHECK(renting.status == Status::optimal);
  CHECK_THAT(renting.value, WithinRel(2.5 * 2 / 3 / (1 - discount), 1.1e-9));

  const SellResult selling = sell({Good()}, requests, {.discount = discount});
  CHECK(selling.status == Status::gap_limit);
  CHECK_THAT(selling.value, WithinAbs(10, selling.error));
  CHECK(sell({Good()}, requests, {.discount = 0.999999}).status == Status::optimal);

  CHECK(sell({{.restock = 0.5}}, requests, {.discount = 0, .left = {{0, 0}}}).status ==
        Status::optimal);
  const SellResult sold_out = sell({Good()}, requests, {.discount = discount, .left = {{0, 0}}});
  CHECK(sold_out.status == Status::optimal);
  CHECK(sold_out.value == 0);
}

TEST_ON_EACH_DEVICE(kept_floors, "Floors are the same however few tables there is room for") {
  constexpr int kPeriods = 23;
  const double tables = GENERATE(0, 2, 5, 100);
  const Shop shop = random_shop({3, 4, 2}, 5, true, kPeriods);
  const std::vector<Revenues> best = plain_recursion(shop, kPeriods, 0.95);
  detail::FloorTables floors(
      detail::book_of_requests(shop.goods, shop.requests),
      {.periods = kPeriods, .discount = 0.95, .left = {{0, 1}, {1, 1}, {2, 1}}, .device = device},
      tables * 600);
  detail::Dice dice(1);
  for (int turn = 0; turn < 3 * kPeriods; ++turn) {
    const int period = 1 + (turn < kPeriods ? turn : dice.below(kPeriods));
    const Stock stock = turn < 3 ? Stock{1, 1, 1} : shop.stock(dice.below(60));
    for (const Request& request : shop.requests) {
      check_floor(floors.floor(request, by_good(stock), period), shop, request, stock, best[period],
                  0.95);
    }
  }
}

/// What one season brings.
double simulate(const Shop& shop, int periods, detail::Dice& dice, const auto& accepts) {
  Stock stock = shop.full();
  double revenue = 0;
  for (int period = 1; period <= periods; ++period) {
    double draw = dice.uniform();
    const auto happens = [&](double chance) { return draw > 0 && (draw -= chance) <= 0; };
    for (const Request& request : shop.requests) {
      if (request.period.value_or(period) != period || !happens(request.probability)) continue;
      const std::optional<Stock> after = after_selling(request, stock);
      if (!after || !accepts(request, stock, period)) continue;
      revenue += request.value;
      stock = *after;
    }
    for (std::size_t g = 0; g < stock.size(); ++g) {
      if (happens(shop.goods[g].restock)) stock[g] = std::min(stock[g] + 1, shop.goods[g].quantity);
    }
  }
  return revenue;
}

TEST_CASE("A seller who follows the floors earns the expected revenue, in a seeded simulation") {
  constexpr int kPeriods = 40;
  const int seasons = kSanitized ? 1000 : 20'000;
  const Shop shop = random_shop({4, 3, 5}, 3, true, kPeriods);
  const SellResult result = sell(shop.goods, shop.requests, {.periods = kPeriods});
  const auto check_mean = [&](double expected, const auto& accepts) {
    detail::Dice dice(1);
    double sum = 0;
    double squares = 0;
    for (int season = 0; season < seasons; ++season) {
      const double off = simulate(shop, kPeriods, dice, accepts) - expected;
      sum += off;
      squares += off * off;
    }
    const double tolerance = 3.5 * std::sqrt(squares) / seasons;
    CHECK(std::abs(sum / seasons) < tolerance);
    CHECK(result.value - result.first_come_value > 2 * tolerance);
  };
  check_mean(result.value, [&](const Request& request, const Stock& stock, int period) {
    return request.value >= result.floor(request, by_good(stock), period);
  });
  check_mean(result.first_come_value, [](const auto&...) { return true; });
}

TEST_CASE("Chances may pass 1 by their rounding, and by no more") {
  const auto with = [](const Values& chances, double restock = 0) {
    std::vector<Request> requests;
    for (const double chance : chances) requests.push_back({{0}, 6, chance});
    return sell({{.restock = restock}}, requests, {.periods = 1});
  };
  CHECK(with(Values(9, 1.0 / 9)).notes.empty());
  CHECK_THAT(with(Values(10, 0.1F)).value, WithinRel(6, 1e-15));
  for (const double sixth : {0.167, 0.1667, 0.166666667}) {
    const SellResult rounded = with(Values(6, sixth));
    CHECK_THAT(rounded.value, WithinRel(6, 1e-15));
    CHECK_THAT(rounded.notes.at(0), ContainsSubstring("scaled to 1"));
  }
  for (const Values& chances :
       {Values{0.5, 0.500001}, {0.5, 0.501}, {0.34, 0.67}, {0.5, -0.1}, {0, NAN}}) {
    CHECK_THROWS_WITH(with(chances), ContainsSubstring("request 1: "));
  }
  CHECK_THROWS_WITH(with({0.6}, 0.5), ContainsSubstring("with those to restock"));
}

TEST_ON_EACH_DEVICE(selling_limits, "Selling ends with a status at a limit") {
  const std::vector<Request> requests{{{0}, 1, 1e-7}};
  const SellResult large = sell(std::vector<Good>(45), requests, {.periods = 1, .device = device});
  CHECK(large.status == Status::memory_limit);
  CHECK_THAT(large.message,
             ContainsSubstring("35184372088832 states") && ContainsSubstring(" hold "));
  CHECK_THAT(sell(std::vector<Good>(5000), requests, {.periods = 1}).message,
             ContainsSubstring("about 10^1505 states"));
  CHECK_THROWS_AS(large.floor(requests[0]), Error);
  // Only the stocks that can come about take room.
  UnitsLeft few;
  for (int good = 3; good < 45; ++good) few[good] = 0;
  const SellResult small = sell(std::vector<Good>(45), requests, {.periods = 2, .left = few});
  CHECK(small.floor(requests[0]) == 1e-7);
  few.erase(3);
  CHECK(small.floor({{3}}, few) == 0);

  SellOptions options{.periods = 1'000'000'000, .device = device, .time_limit = 0.05};
  const SellResult late = sell({Good()}, requests, options);
  CHECK(late.status == Status::time_limit);
  CHECK(std::isnan(late.value));
  options = {.discount = 1 - 1e-7, .device = device};
  options.progress = [calls = 0](const Progress&) mutable { return ++calls < 3; };
  const SellResult stopped = sell({Good()}, requests, options);
  CHECK(stopped.status == Status::interrupted);
  CHECK_THAT(stopped.value, WithinAbs(0.5, stopped.error));
}

TEST_CASE("Selling refuses what it cannot mean") {
  const std::vector<Request> once{{{0}, 1, 0.5, 2}};
  const auto check = [&](const std::vector<Good>& goods, const SellOptions& options,
                         const std::string& reason) {
    CHECK_THROWS_WITH(sell(goods, once, options), ContainsSubstring(reason));
  };
  check({Good()}, {}, "if the selling ends");
  check({Good()}, {.periods = 0}, "from 1 to");
  check({Good()}, {.discount = 1}, "below 1");
  check({Good()}, {.periods = 2, .discount = NAN}, "from 0 to 1");
  check({Good()}, {.discount = 0.5}, "has a period");
  check({Good()}, {.periods = 2, .left = {{0, 2}}}, "its quantity, 1");
  check({Good()}, {.periods = 2, .left = {{1, 0}}}, "count from 0");
  check({{.reserve = 3}}, {.periods = 2}, "has a reserve");
  check({{.restock = -1}}, {.periods = 2}, "to restock");
  check({}, {.periods = 2}, "no good 0");
  const SellResult early = sell({Good()}, once, {.periods = 1});
  CHECK_THAT(early.notes.at(0), ContainsSubstring("after the last period"));
  CHECK_THROWS_WITH(early.floor(once[0], {}, 2), ContainsSubstring("no period 2"));
  CHECK_THROWS_WITH(early.floor({{1}}), ContainsSubstring("no good 1"));
}

}  // namespace
}  // namespace coalix::test
