#include "auctions.hpp"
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

}  // namespace
}  // namespace coalix::benchmarks
