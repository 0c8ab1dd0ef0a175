// What the benchmarks of auctions share between devices.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "model/book.hpp"
#include "trials.hpp"

namespace coalix::benchmarks {

constexpr int kBidders = 7;

/// Those in a folder of COALIX_TEST_DATA, if that is set.
inline std::set<std::filesystem::path> data_files(const char* folder) {
  const char* data = std::getenv("COALIX_TEST_DATA");  // NOLINT(concurrency-mt-unsafe): before main
  if (data == nullptr) return {};
  std::error_code ignored;
  return {std::filesystem::directory_iterator(std::filesystem::path(data) / folder, ignored), {}};
}

/// Each bidder's table, as a game: from `synergies`, or from a generator of games.
inline std::vector<Game> valuations(const std::string& name, int goods, int seed) {
  std::vector<Game> games;
  const Auction auction = generate_auction("synergies", goods, kBidders, seed);
  for (const auto& table : detail::Book::of(auction).tables) {
    games.push_back(name == "synergies" ? detail::GameAccess::make(table)
                                        : generate(name, goods, seed * kBidders + games.size()));
  }
  return games;
}

/// Times the allocation with its VCG payments, by `auto` and by the DP alone, once `store` has made
/// float64 tables. The label has both figures for each auction.
inline void measure_valuations(::benchmark::State& state, int goods, Device device,
                               const std::function<Tables(const std::vector<Game>&)>& store) {
  std::string label;
  double worst = 0;
  while (state.KeepRunning()) {
    for (int seed = 0; const char* name :
                       {"synergies", "synergies", "synergies", "ndcs", "team-skill", "even-size"}) {
      const Auction auction = Auction::from_tables(store(valuations(name, goods, ++seed)));
      const auto run = [&](Method method) {
        return solve_auction(auction,
                             {.method = method, .device = device, .payments = Payments::vcg});
      };
      const AuctionResult chosen = run(Method::automatic);
      const AuctionResult by_dp = run(Method::dp);
      if (!(std::abs(chosen.revenue - by_dp.revenue) <= 1e-12 * by_dp.value)) {
        state.SkipWithError("the revenues differ");
      }
      worst = std::max(worst, chosen.seconds.solve);
      label += fmt::format("{}: {:.3g} by {}, dp {:.3g}; ", name, chosen.seconds.solve,
                           to_string(chosen.method), by_dp.seconds.solve);
    }
  }
  state.counters["worst"] = worst;
  state.SetLabel(label);
}

}  // namespace coalix::benchmarks
