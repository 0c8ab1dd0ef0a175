// One instance, as an auction and as a list of coalitions.
#include <benchmark/benchmark.h>

#include <coalix/coalix.hpp>

#include "model/book.hpp"

namespace coalix::benchmarks {
namespace {

/// The goods and the bidders become agents, who may stay alone for nothing. A bidder with one bid
/// needs none.
Game list_of(const Auction& auction) {
  const std::vector<Bid>& bids = detail::Book::of(auction).bids;
  const auto goods = static_cast<int>(auction.goods().size());
  const int bidders =
      bids.size() > auction.bidders().size() ? static_cast<int>(auction.bidders().size()) : 0;
  std::vector<Coalition> list;
  for (const Bid& bid : bids) {
    list.push_back({bid.goods, bid.value});
    if (bidders > 0) list.back().members.push_back(goods + bid.bidder);
  }
  for (int agent = 0; agent < goods + bidders; ++agent) list.push_back({{agent}, 0});
  return Game::from_list(goods + bidders, list);
}

/// Each form's time is the best of three runs.
void cpu_list_over_auction(::benchmark::State& state, const char* name) {
  const Auction auction =
      generate_auction(name, static_cast<int>(state.range(0)), static_cast<int>(state.range(1)));
  const Game game = list_of(auction);
  double as_auction = detail::kInfinity;
  double as_list = detail::kInfinity;
  while (state.KeepRunning()) {
    const AuctionResult sold = solve_auction(auction, {.device = Device::cpu});
    const Result listed = solve(game, {.device = Device::cpu});
    if (sold.value != listed.value) state.SkipWithError("the optima differ");
    as_auction = std::min(as_auction, sold.seconds.solve);
    as_list = std::min(as_list, listed.seconds.solve);
  }
  state.counters["auction"] = as_auction;
  state.counters["list_over_auction"] = as_list / as_auction;
}

void goods_and_bidders(::benchmark::Benchmark* family) {
  family->Iterations(3)
      ->Unit(::benchmark::kMillisecond)
      ->Args({16, 100})
      ->Args({30, 300})
      ->Args({30, 3000});
}

BENCHMARK_CAPTURE(cpu_list_over_auction, bundles, "bundles")
    ->Apply(goods_and_bidders)
    ->Args({60, 200})
    ->Args({120, 100});
BENCHMARK_CAPTURE(cpu_list_over_auction, xor, "xor")->Apply(goods_and_bidders)->Args({50, 2000});

}  // namespace
}  // namespace coalix::benchmarks
