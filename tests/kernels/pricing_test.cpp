// Each device's pass, and the pieces of pruning that can be compared with plain loops.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "device/enumerable.hpp"
#include "device/ruled.hpp"
#include "prune/sample.hpp"
#include "sparse/look_up.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;

Shortlist plain_sift(const Values& values, int max_size, const PricingRequest& request) {
  BySize<std::vector<Candidate>> by_size;
  for (Mask mask = 1; mask < values.size(); ++mask) {
    const double loss = std::min(request.prices.of(mask) - values[mask], kLargestLoss);
    if (size_of(mask) <= max_size && values[mask] > kForbidden &&
        loss <= request.ceilings[size_of(mask)]) {
      by_size[size_of(mask)].push_back({mask, values[mask], loss});
    }
  }
  const auto kept = [&](std::size_t quota) {
    std::size_t count = 0;
    for (const auto& candidates : by_size) count += std::min(candidates.size(), quota);
    return count;
  };
  std::size_t quota = 1;
  while (quota < request.capacity && kept(quota + 1) <= request.capacity) ++quota;

  Shortlist shortlist{.candidates = {}, .cutoffs = request.ceilings};
  for (int size = 0; std::vector<Candidate>& candidates : by_size) {
    const auto end =
        candidates.begin() + static_cast<std::ptrdiff_t>(std::min(candidates.size(), quota + 1));
    std::ranges::partial_sort(candidates, end, CandidateOrder{values.size() - 1});
    if (candidates.size() > quota) shortlist.cutoffs[size] = candidates[quota].loss;
    shortlist.candidates.insert(shortlist.candidates.end(), candidates.begin(), end);
    ++size;
  }
  return shortlist;
}

/// Prices several times with prices that drift, so that the summary comes into play.
void check_passes(const Game& game, int max_size, Device device) {
  const Values values = values_of(game);
  const auto source = under_rules(GameAccess::source(game), {.max_size = max_size});
  const auto backend = device == Device::gpu ? gpu_backend(*source, Sense::maximize, 3)
                                             : cpu_backend(*source, Sense::maximize, 3);
  const Options options;
  Context context(options);
  std::mt19937_64 random(game.agents());
  std::optional<double> step;
  PricingRequest request;
  std::fill_n(request.prices.of_agent.begin(), game.agents(), 1);
  for (const double drift : {0.0, 1e-4, 1e-3, 0.5, 0.0}) {
    for (int i = 0; i < game.agents(); ++i) {
      request.prices.of_agent[i] += drift * (static_cast<double>(random() % 200) / 100 - 1);
    }
    request.prices = on_grid(request.prices);
    request.capacity = 1 + random() % 300;
    CAPTURE(drift, request.capacity);
    const Shortlist expected = plain_sift(values, max_size, request);
    const Shortlist found = backend->price_columns(request, context);
    REQUIRE(found.cutoffs == expected.cutoffs);
    REQUIRE(found.step == step.value_or(found.step));
    step = found.step;
    REQUIRE(std::ranges::equal(found.candidates, expected.candidates, [](auto a, auto b) {
      return a.coalition == b.coalition && a.value == b.value && a.loss == b.loss;
    }));
    for (int size = 1; size <= game.agents(); ++size) {
      if (std::isfinite(found.cutoffs[size])) request.expected[size] = found.cutoffs[size];
      if (drift == 0.5) {
        request.ceilings[size] = size % 3 == 0 ? -kInfinity : request.expected[size] - 0.1;
      }
    }
  }
}

TEST_ON_EACH_DEVICE(passes, "A pass returns just what a plain loop does") {
  for (const std::string_view kind : nasty_kinds()) {
    for (const int agents : {1, 7, 10, 15}) {
      CAPTURE(kind, agents);
      check_passes(Game::from_table(nasty_game(kind, agents, 1)), agents, device);
    }
  }
  for (const int max_size : {1, 4, 9, 19}) {
    CAPTURE(max_size);
    check_passes(generate("uniform", 19), max_size, device);
    check_passes(Game::from_table(nasty_game("integer ties", 18, 1)), max_size, device);
  }
}

TEST_CASE("Passes that skip tiles on the GPU return just what a plain loop does", "[gpu]") {
  skip_without_gpu();
  for (const std::string_view name : generator_names()) {
    CAPTURE(name);
    check_passes(generate(name, 18), 18, Device::gpu);
  }
  check_passes(generate("uniform", 22), 22, Device::gpu);
  check_passes(generate("beta", 21), 15, Device::gpu);
}

TEST_CASE("A pass on the GPU has no races", "[gpu][races]") {
  skip_without_gpu();
  check_passes(generate("uniform", 17), 17, Device::gpu);
  check_passes(generate("uniform", 12), 2, Device::gpu);
}

TEST_ON_EACH_DEVICE(whole_values, "A pass notices a single value that is not whole") {
  const Options options;
  Context context(options);
  Values values = nasty_game("integer ties", 17, 1);
  values[0] = 0.5;
  CHECK(backend_for(Game::from_table(values), device)
            ->price_columns({.prices = {}, .capacity = 9}, context)
            .step == 1);
  values[100'001] = -0.5;
  CHECK(backend_for(Game::from_table(values), device)
            ->price_columns({.prices = {}, .capacity = 9}, context)
            .step == 0);
}

TEST_CASE("Small coalitions are numbered by size, from any start") {
  const SmallCoalitions small(9, 4);
  std::vector<Mask> expected;
  for (Mask mask = 1; mask < bit(9); ++mask) {
    if (size_of(mask) <= 4) expected.push_back(mask);
  }
  std::ranges::stable_sort(expected, {}, size_of<Mask>);
  REQUIRE(small.count() == expected.size());
  for (std::size_t first = 0; first < expected.size(); ++first) {
    std::vector<Mask> listed(expected.size() - first);
    small.list(first, listed.size(), listed.data());
    REQUIRE(std::ranges::equal(listed, std::span(expected).subspan(first)));
  }
}

TEST_CASE("A sample has every size, and all coalitions of a rare one") {
  for (const Mask agents : {Mask{0b1011010}, first_agents(64)}) {
    BySize<std::set<Mask>> by_size;
    for (const Mask coalition : sample_coalitions(agents, 64, 6400)) {
      REQUIRE((coalition & ~agents) == 0);
      by_size[size_of(coalition)].insert(coalition);
    }
    CHECK(std::ssize(by_size[1]) == size_of(agents));
    CHECK(by_size[size_of(agents)] == std::set{agents});
    CHECK(by_size[size_of(agents) / 2].size() == (size_of(agents) == 4 ? 6 : 101));
  }
}

TEST_CASE("A look-up finds the coalitions that were added, and no others") {
  std::vector<Candidate> candidates(5000);
  for (Mask i = 0; i < candidates.size(); ++i) candidates[i].coalition = 3 * i + 1;
  LookUp look_up(candidates.data(), 4000);
  look_up.add(std::span(candidates).subspan(1000));
  int right = 0;
  for (Mask mask = 0; mask < 20000; ++mask) {
    const bool added = mask % 3 == 1 && mask > 3000 && mask < 15000;
    right += look_up.find(mask) == (added ? &candidates[mask / 3] : nullptr) ? 1 : 0;
  }
  CHECK(right == 20000);
}

}  // namespace
}  // namespace coalix::test
