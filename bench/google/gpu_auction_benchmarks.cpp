#include <map>

#include "auctions.hpp"
#include "io/read.hpp"
#include "on_gpu.hpp"

namespace coalix::benchmarks {
namespace {

using namespace detail;

void tables_on_device(::benchmark::State& state, int goods) {
  const Buffer<double> tables = allocate_gpu<double>(kBidders * bit(goods));
  measure_valuations(state, goods, Device::gpu, [&](const std::vector<Game>& bidders) {
    for (std::size_t i = 0; i < bidders.size(); ++i) {
      tabulate_on_gpu(bidders[i], tables.get() + (i << goods));
    }
    return Tables::from_device(tables.get(), kBidders * bit(goods), goods);
  });
}

BENCHMARK(with_gpu<tables_on_device>)->Name("gpu_auction_tables")->Apply(once)->Arg(26);

void measure_file(::benchmark::State& state, const std::filesystem::path& path,
                  const AuctionOptions& options) {
  const Auction auction = read_auction(path, {}).auction;
  AuctionResult result = solve_auction(auction, {.device = Device::gpu, .time_limit = 0});
  if (result.status == Status::no_device) state.SkipWithMessage(result.message);
  while (state.KeepRunning()) result = solve_auction(auction, options);
  state.SetLabel(fmt::format("{} {} {}", to_string(result.status), result.value, result.bound));
}

/// Each auction in the folder wide/ of COALIX_TEST_DATA.
bool add_wide_auctions() noexcept {
  const std::map<std::string, AuctionOptions> kinds{
      {"gpu_wide_auction/", {.device = Device::gpu, .time_limit = 10}},
      {"gpu_wide_auto/", {.time_limit = 10}},
      {"gpu_wide_core/", {.time_limit = 60, .payments = Payments::core}}};
  for (const auto& [kind, options] : kinds) {
    for (const std::filesystem::path& path : data_files("wide")) {
      if (path.extension() != ".txt" || path.filename().string().starts_with("spp")) continue;
      ::benchmark::RegisterBenchmark(kind + path.filename().string(), measure_file, path, options)
          ->Iterations(1)
          ->UseRealTime()
          ->Unit(::benchmark::kMillisecond);
    }
  }
  return true;
}

[[maybe_unused]] const bool kAddedWide = add_wide_auctions();

}  // namespace
}  // namespace coalix::benchmarks
