// Auctions on the CPU, beside the plain MIP model in HiGHS.
#include <Highs.h>

#include <future>
#include <map>

#include "auctions.hpp"
#include "base/context.hpp"
#include "io/read.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

struct MipRun {
  double seconds = kInfinity;
  double value = 0;
};

/// A 0/1 column for each bid, and a row for each good, dummy and XOR bidder with several bids.
MipRun plain_mip(const Book& book, const char* presolve, double time_limit) {
  std::map<std::pair<char, int>, std::vector<HighsInt>> rows;
  Highs highs;
  highs.setOptionValue("output_flag", false);
  highs.setOptionValue("presolve", presolve);
  highs.setOptionValue("mip_rel_gap", 0.0);
  highs.setOptionValue("mip_abs_gap", 0.0);
  highs.setOptionValue("time_limit", time_limit);
  for (HighsInt j = 0; const Bid& bid : book.bids) {
    highs.addCol(-bid.value, 0, 1, 0, nullptr, nullptr);
    highs.changeColIntegrality(j, HighsVarType::kInteger);
    for (const int good : bid.goods) rows[{'g', good}].push_back(j);
    for (const int dummy : bid.dummies) rows[{'d', dummy}].push_back(j);
    if (book.rule == Bids::exclusive) rows[{'b', bid.bidder}].push_back(j);
    ++j;
  }
  const std::vector<double> ones(book.bids.size(), 1);
  for (const auto& [item, bids] : rows) {
    if (bids.size() < 2) continue;
    highs.addRow(-kHighsInf, 1, static_cast<HighsInt>(bids.size()), bids.data(), ones.data());
  }
  const Stopwatch watch;
  std::async(std::launch::async, [&] {
    highs.run();
  }).get();  // it leaves a scheduler on its thread
  if (highs.getModelStatus() != HighsModelStatus::kOptimal) return {};
  return {watch.seconds(), -highs.getObjectiveValue()};
}

/// Neither side's time includes reading, nor does HiGHS's include building its model.
void against_highs(::benchmark::State& state, const Auction& auction) {
  constexpr double kTimeLimit = 300;
  AuctionResult ours;
  while (state.KeepRunning()) {
    ours = solve_auction(auction, {.device = Device::cpu, .time_limit = kTimeLimit});
  }
  const MipRun without = plain_mip(Book::of(auction), "off", kTimeLimit);
  const MipRun with = plain_mip(Book::of(auction), "on", std::min(kTimeLimit, without.seconds));
  const MipRun theirs = with.seconds < without.seconds ? with : without;
  if (ours.status != Status::optimal ||
      (theirs.seconds < kInfinity && std::abs(theirs.value - ours.value) > 1e-9 * ours.value)) {
    state.SkipWithError("the optima differ");
  }
  state.counters["highs"] = theirs.seconds;
  state.counters["times_faster"] = theirs.seconds / ours.seconds.solve;
  state.SetLabel(std::string(to_string(ours.method)));
}

void add(const std::string& name, const std::function<Auction()>& make) {
  ::benchmark::RegisterBenchmark(
      name, [make](::benchmark::State& state) { against_highs(state, make()); })
      ->Iterations(1)
      ->UseRealTime()
      ->Unit(::benchmark::kMillisecond);
}

/// Our own generators, and each file in the folder auctions/ of COALIX_TEST_DATA.
bool add_lists() noexcept {
  for (const char* name : {"bundles", "xor"}) {
    for (const auto& size : {std::pair{30, 300}, {30, 3000}, {60, 200}, {120, 100}}) {
      add(fmt::format("cpu_auction_list/{}/goods:{}/bidders:{}", name, size.first, size.second),
          [=] { return generate_auction(name, size.first, size.second); });
    }
  }
  for (const std::filesystem::path& path : data_files("auctions")) {
    ReadOptions options;
    if (path.extension() == ".cats") options.format = Format::cats;
    add("cpu_auction_file/" + path.filename().string(),
        [=] { return read_auction(path, options).auction; });
  }
  return true;
}

[[maybe_unused]] const bool kAdded = add_lists();

void cpu_auction_tables(::benchmark::State& state) {
  const int goods = static_cast<int>(state.range(0));
  std::vector<double> tables(kBidders * bit(goods));
  measure_valuations(state, goods, Device::cpu, [&](const std::vector<Game>& bidders) {
    for (std::size_t i = 0; i < bidders.size(); ++i) {
      tabulate_on_host(bidders[i], &tables[i << goods]);
    }
    return Tables::from_host(tables, goods);
  });
}

BENCHMARK(cpu_auction_tables)->Apply(once)->Arg(18);

}  // namespace
}  // namespace coalix::benchmarks
