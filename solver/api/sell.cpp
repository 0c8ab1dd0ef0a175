// Runs a seller's recursions, and turns what they find into a SellResult.
#include "api/sell.hpp"

#include <fmt/format.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <coalix/error.hpp>
#include <memory>

#include "api/report.hpp"
#include "base/limits.hpp"
#include "io/write.hpp"
#include "plan/layouts.hpp"
#include "selling/floor_tables.hpp"

namespace coalix {
namespace {

using namespace detail;

std::vector<Decision> decisions_at(StockPlace stock, const Recursion& recursion,
                                   const Demand& demand) {
  boost::unordered_flat_map<std::uint64_t, double> known;  // a read from a GPU is slow
  const auto later = [&](std::uint64_t index) {
    const auto [entry, is_new] = known.try_emplace(index);
    if (is_new) recursion.read_later(index, {&entry->second, 1});
    return entry->second;
  };
  std::vector<Decision> decisions;
  for (const Bid& bid : demand.book().bids) {
    const double floor = floor_of(bid, stock, recursion.states(), demand.discount, later);
    decisions.push_back({floor, bid.value >= floor});
  }
  return decisions;
}

void write_revenues(const Recursion& recursion, const std::filesystem::path& path,
                    Context& context) {
  std::vector<std::uint64_t> shape;
  for (const int units : recursion.states().capacity) shape.push_back(units + 1);
  write_array(shape, std::bind_front(&Recursion::read_now, &recursion), path, context);
}

/// The tables hold only the stocks that can come about, unless all are to be written.
void run_recursions(const FloorTables& tables, const std::optional<std::filesystem::path>& values,
                    Planner& planner, Revenue& best, SellResult& result) {
  const Demand& demand = tables.demand;
  Context& context = planner.context;
  const std::vector<int> reach = demand.reach(tables.start);
  const std::vector<int> full = demand.stock({});
  const double parts = values && reach != full ? 3 : 2;
  double part = 0;
  const auto solve = [&](Recursion& recursion, Acceptance acceptance, const std::vector<int>& stock,
                         Revenue& revenue) {
    context.begin_part(part / parts, (part + 1) / parts);
    ++part;
    recursion.solve(acceptance, recursion.states().place(stock), revenue);
  };
  if (values && reach != full) {
    Recursion whole(demand, full, planner);
    Revenue from_full;
    solve(whole, Acceptance::best, full, from_full);
    write_revenues(whole, *values, context);
  }
  Recursion recursion(demand, reach, planner);
  solve(recursion, Acceptance::best, tables.start, best);
  context.conclude(best.value);
  result.requests = decisions_at(recursion.states().place(tables.start), recursion, demand);
  if (values && reach == full) write_revenues(recursion, *values, context);
  Revenue first_come;
  solve(recursion, Acceptance::first_come, tables.start, first_come);
  // Where the best policy takes all, the two differ by their errors alone.
  result.first_come_value = std::min(first_come.value, best.value);
  context.finish();
}

}  // namespace

SellResult detail::sell_requests(const Auction& requests, const SellOptions& options) {
  SellResult result;
  result.tables = std::make_shared<FloorTables>(requests, options);
  result.notes = result.tables->demand.notes;
  if (options.values) require_array_file(*options.values);
  Context context(options);
  Planner planner({.device = options.device}, context);
  Revenue best;
  within_limits(result, "recursion was finished", without_gpu(),
                [&] { run_recursions(*result.tables, options.values, planner, best, result); });
  result.value = best.value;
  result.error = best.error;
  if (result.status == Status::optimal && !options.periods &&
      best.error > kSellingTolerance * std::abs(best.value)) {
    result.status = Status::gap_limit;
    result.message = fmt::format(
        "in doubles, the error cannot be proved to be less than {:.2g}; a discount that is further "
        "from 1 would mend that",
        best.error);
  }
  report_work(planner, result);
  return result;
}

SellResult sell(const std::vector<Good>& goods, const std::vector<Request>& requests,
                const SellOptions& options) {
  return sell_requests(book_of_requests(goods, requests), options);
}

double SellResult::floor(const Request& request, const std::optional<UnitsLeft>& left,
                         int period) const {
  if (!tables) throw InputError("only a result of `sell` has floors");
  SellResult ending;
  within_limits(ending, "floor was found", without_gpu(),
                [&] { ending.value = tables->floor(request, left, period); });
  if (ending.status != Status::optimal) throw Error(ending.message);
  return ending.value;
}

}  // namespace coalix
