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
  constexpr double kTie = 1e-12;
  boost::unordered_flat_map<std::uint64_t, double> known;  // a read from a GPU is slow
  const auto later = [&](std::uint64_t index) {
    const auto [entry, is_new] = known.try_emplace(index);
    if (is_new) recursion.read_later(index, {&entry->second, 1});
    return entry->second;
  };
  std::vector<Decision> decisions;
  for (const Bid& bid : demand.book().bids) {
    double floor = floor_of(bid, stock, recursion.states(), demand.discount, later);
    if (std::abs(floor - bid.value) <= kTie * floor) floor = bid.value;
    decisions.push_back({floor, bid.value >= floor});
  }
  return decisions;
}

/// The recursions of one call. Their tables hold only the stocks that can come about, unless all
/// are to be written.
class Selling {
 public:
  Selling(const SellOptions& options, Planner& planner, SellResult& result)
      : options_(options), planner_(planner), result_(result) {}

  void run() {
    Revenue best;
    std::optional<Recursion> recursion;
    attempt("expected revenue was found", [&] {
      if (options_.values && reach_ != full_) {
        Revenue from_full;
        solve(recursion.emplace(demand_, full_, planner_), Acceptance::best, full_, from_full);
        write_values(*recursion);
      }
      solve(recursion.emplace(demand_, reach_, planner_), Acceptance::best, start_, best);
      planner_.context.conclude(best.value);
      result_.requests = decisions_at(recursion->states().place(start_), *recursion, demand_);
    });
    result_.value = best.value;
    result_.error = best.error;
    if (recursion && options_.values && reach_ == full_) {
      attempt("values were written", [&] { write_values(*recursion); });
    }
    if (options_.values && !has_written_) {
      result_.notes.push_back(options_.values->string() + " was not written");
    }
    if (!recursion) return;
    attempt("first-come value was found", [&] {
      Revenue first_come;
      solve(*recursion, Acceptance::first_come, start_, first_come);
      // Where the best policy takes all, the two differ by their errors alone.
      result_.first_come_value = std::min(first_come.value, best.value);
      planner_.context.finish();
    });
  }

 private:
  void attempt(std::string_view goal, const std::function<void()>& work) {
    if (result_.status == Status::optimal) within_limits(result_, goal, without_gpu(), work);
  }

  void solve(Recursion& recursion, Acceptance acceptance, const std::vector<int>& stock,
             Revenue& revenue) {
    const double parts = options_.values && reach_ != full_ ? 3 : 2;
    planner_.context.begin_part(parts_done_ / parts, (parts_done_ + 1) / parts);
    recursion.solve(acceptance, recursion.states().place(stock), revenue);
    ++parts_done_;
  }

  /// A full disk does not cost the answer.
  void write_values(const Recursion& recursion) try {
    std::vector<std::uint64_t> shape(full_.begin(), full_.end());
    for (std::uint64_t& length : shape) ++length;
    write_array(shape, std::bind_front(&Recursion::read_now, &recursion),
                options_.values.value_or(""), planner_.context);
    has_written_ = true;
  } catch (const InputError& error) {
    result_.message = error.what();
  }

  const SellOptions& options_;
  Planner& planner_;
  SellResult& result_;
  const Demand& demand_ = result_.tables->demand;
  const std::vector<int>& start_ = result_.tables->start;
  std::vector<int> reach_ = demand_.reach(start_);
  std::vector<int> full_ = demand_.stock({});
  int parts_done_ = 0;
  bool has_written_ = false;
};

}  // namespace

SellResult detail::sell_requests(const Auction& requests, const SellOptions& options) {
  SellResult result;
  result.tables = std::make_shared<FloorTables>(requests, options);
  result.notes = result.tables->demand.notes;
  if (options.values) require_array_file(*options.values);
  Context context(options);
  Planner planner({.device = options.device}, context);
  Selling(options, planner, result).run();
  if (result.status == Status::optimal && !options.periods &&
      result.error > kSellingTolerance * std::abs(result.value)) {
    result.status = Status::gap_limit;
    result.message = fmt::format(
        "doubles cannot prove an error below {:.2g}, since the discount is too near 1, or the "
        "value too small beside a full stock's",
        result.error);
  }
  report_work(planner, result);
  return result;
}

SellResult sell(const std::vector<Good>& goods, const std::vector<Request>& requests,
                const SellOptions& options) {
  return sell_requests(book_of_requests(goods, requests), options);
}

double SellResult::floor(const Request& request, const std::optional<UnitsLeft>& left,
                         std::optional<int> period) const {
  if (!tables) throw InputError("only a result of `sell` has floors");
  SellResult ending;
  within_limits(ending, "floor was found", without_gpu(), [&] {
    ending.value = tables->floor(request, left, period.value_or(request.period.value_or(1)));
  });
  if (ending.status != Status::optimal) throw Error(ending.message);
  return ending.value;
}

}  // namespace coalix
