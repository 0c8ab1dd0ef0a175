// Highway compiles this file once for each instruction set.
#include <algorithm>
#include <atomic>
#include <cstdint>

#include "base/context.hpp"
#include "base/threads.hpp"
#include "model/source.hpp"
#include "race/ceiling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "race/cpu_ceiling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coalix::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Runs independent chains of add+max, and returns the number of steps.
template <class Score>
double add_max(int rounds) {
  constexpr int kChains = 12;
  const hn::ScalableTag<Score> tag;
  volatile Score opaque = -1;  // so that the compiler can neither foresee nor drop the work
  const auto addend = hn::Set(tag, opaque);
  hn::Vec<decltype(tag)> best[kChains];  // NOLINT(*-avoid-c-arrays): std::array drops attributes
  for (auto& chain : best) chain = hn::Iota(tag, Score{opaque});
  for (int round = 0; round < rounds; ++round) {
    HWY_UNROLL(12)
    for (int i = 0; i < kChains; ++i) {
      best[i] = hn::Max(best[i], hn::Add(best[(i + 1) % kChains], addend));
    }
  }
  for (const auto& chain : best) opaque = hn::ReduceMax(tag, chain);
  return static_cast<double>(rounds) * kChains * static_cast<double>(hn::Lanes(tag));
}

}  // namespace
}  // namespace coalix::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coalix::detail {

template <class Score>
double cpu_add_max_rate(int threads) {
  HWY_EXPORT_T(add_max_table, add_max<Score>);
  constexpr int kRounds = 1 << 16;
  constexpr double kSeconds = 0.02;
  double best = 0;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Stopwatch watch;
    std::atomic<double> steps = 0;
    share_work(threads, [&] {
      while (watch.seconds() < kSeconds) steps += HWY_DYNAMIC_DISPATCH_T(add_max_table)(kRounds);
    });
    best = std::max(best, steps / watch.seconds());
  }
  return best;
}

template double cpu_add_max_rate<std::int16_t>(int);
template double cpu_add_max_rate<std::int32_t>(int);

}  // namespace coalix::detail
#endif
