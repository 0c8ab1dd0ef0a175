// Games to test on, the devices to test them on, and what a right answer is.
#pragma once

#include <algorithm>
#include <coalix/coalix.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/backend.hpp"
#include "model/source.hpp"

/// Defines a test that runs once on each device, with the device in `device`. The GPU's is tagged
/// [gpu], and skips if there is none.
// NOLINTBEGIN(*-macro-*)
#define TEST_ON_EACH_DEVICE(function, name)                   \
  void function(coalix::Device device);                       \
  TEST_CASE(name " (CPU)") { function(coalix::Device::cpu); } \
  TEST_CASE(name " (GPU)", "[gpu]") {                         \
    coalix::test::skip_without_gpu();                         \
    function(coalix::Device::gpu);                            \
  }                                                           \
  void function(coalix::Device device)
// NOLINTEND(*-macro-*)

namespace coalix::test {

using detail::bit, detail::first_agents, detail::Mask, detail::size_of;

using Values = std::vector<double>;

/// The sanitizers slow the solvers some thirty times, so the longest tests do less under them.
#ifdef COALIX_SANITIZE
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

bool has_gpu();
void skip_without_gpu();

std::unique_ptr<detail::Backend> backend_for(const Game& game, Device device, int threads = 2);

/// The kinds of game that have broken solvers: ties, tiny and huge values, penalties and so on.
std::vector<std::string_view> nasty_kinds();
Values nasty_game(std::string_view kind, int agents, std::uint64_t seed);

Values values_of(const Game& game, detail::Sense sense = detail::Sense::maximize);
Values negated(Values values);
Mask mask_of(const Coalition& coalition);
std::vector<Mask> masks_of(const Result& result);

/// Prices of 1.5, which cover the kinds of game that the kernels are tested on.
template <class Score = std::int32_t>
detail::Quantiser<Score> quantiser_for(int agents) {
  detail::Prices prices;
  std::fill_n(prices.of_agent.begin(), agents, 1.5);
  return {prices, 0.9 * agents};  // tight enough that many scores are capped
}

template <class Scoring, class Score = typename Scoring::Score>
std::vector<Score> scores_of(const Values& values, const Scoring& scoring) {
  std::vector<Score> scores(values.size());
  for (Mask mask = 0; mask < values.size(); ++mask) {
    scores[mask] = scoring.score(values[mask], scoring.prices.of(mask));
  }
  return scores;
}

/// Optima in extended precision, or −infinity.
long double brute_force(const Values& values);
long double plain_dp(const Values& values);

/// Checks that the result holds a partition with the values that it states, and returns their sum.
long double check_partition(const Result& result, const Values& values);

/// Checks that the result is the optimum: exactly for whole numbers, otherwise up to rounding.
void check_optimal(const Result& result, const Values& values, long double optimum);

/// Calls visit(coalitions) for every partition of the agents, with the coalitions as masks.
template <class Visit>
void for_each_partition(int agents, Visit visit) {
  std::vector<Mask> coalitions;
  const auto place = [&](const auto& self, int agent) -> void {
    if (agent == agents) {
      visit(std::span<const Mask>(coalitions));
      return;
    }
    const Mask member = Mask{1} << agent;
    // NOLINTNEXTLINE(modernize-loop-convert): the vector grows and shrinks within the loop
    for (std::size_t i = 0; i < coalitions.size(); ++i) {
      coalitions[i] ^= member;
      self(self, agent + 1);
      coalitions[i] ^= member;
    }
    coalitions.push_back(member);
    self(self, agent + 1);
    coalitions.pop_back();
  };
  place(place, 0);
}

}  // namespace coalix::test
