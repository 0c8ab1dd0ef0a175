#include <algorithm>

#include "base/parallel.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cpu/sweep_kernel.hpp"

namespace coalix::detail {
namespace {

class CpuSweeper final : public Sweeper {
 public:
  CpuSweeper(const StockStates& states, int threads) : states_(states), threads_(threads) {}

  Buffer<double> allocate(std::uint64_t count) override { return allocate_host<double>(count); }

  void clear(double* entries, std::uint64_t count) override {
    constexpr std::uint64_t kPiece = 1 << 18;
    parallel_for((count + kPiece - 1) / kPiece, threads_, [&](std::uint64_t i) {
      std::fill_n(entries + i * kPiece, std::min(kPiece, count - i * kPiece), 0.0);
    });
  }

  void copy(const double* from, std::uint64_t count, double* to) override {
    std::copy_n(from, count, to);
  }

  [[nodiscard]] double events_at_once() const override { return 1e8 * threads_; }

  SweepExtremes sweep(const PeriodEvents& period, const double* later, double* now,
                      std::size_t first, std::size_t count) override {
    struct Share {
      SweepExtremes extremes;
      std::vector<StockEvent> scratch;
    };
    // A thread's run of tiles has many of its neighbours, and is worth waking the thread for.
    const std::size_t events = period.sales.size() + period.returns.size();
    const std::size_t claim = std::max(count / threads_ / 16, 1 + 64 / (events + 1));
    SweepExtremes all;
    parallel_for(
        count, threads_, claim, [] { return Share(); },
        [&](std::uint64_t i, Share& own) {
          own.extremes.merge(
              sweep_tile(states_, states_.tiles[first + i], period, later, now, own.scratch));
        },
        [&](const Share& own) { all.merge(own.extremes); });
    return all;
  }

 private:
  const StockStates& states_;
  int threads_;
};

}  // namespace

std::unique_ptr<Sweeper> cpu_sweeper(const StockStates& states, int threads) {
  return std::make_unique<CpuSweeper>(states, threads);
}

}  // namespace coalix::detail
