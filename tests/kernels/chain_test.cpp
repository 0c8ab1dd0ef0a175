// Evolution's searches for a GPU. On the CPU their lanes take turns.
#include "device/chain/chain.hpp"

#include <catch2/catch_test_macros.hpp>

#include "device/cuda/gpu.hpp"
#include "evolve/habitats.hpp"
#include "evolve/pair_graph.hpp"
#include "evolve/population.hpp"
#include "support/pairs.hpp"
#include "support/rules.hpp"

namespace coalix::test {
namespace {

struct WarpInTurn {
  static constexpr int kLanes = 32;

  static float log(float x) { return std::log(x); }

  static void each(int count, auto visit) {
    for (int i = 0; i < count; ++i) visit(i);
  }

  static double sum(int count, auto term) {
    double total = 0;
    each(count, [&](int i) { total += term(i); });
    return total;
  }

  static detail::ChainMove first(auto propose) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if (const detail::ChainMove move = propose(lane); move.unit != detail::kNobody) return move;
    }
    return {};
  }

  static void shift(const float* row, int count, float* from, float* to) {
    if (from != nullptr) std::transform(from, from + count, row, from, std::minus());
    std::transform(to, to + count, row, to, std::plus());
  }
};

class ChainsInTurn final : public detail::Chains {
 public:
  explicit ChainsInTurn(const detail::ChainGraph& graph) : graph_(graph) {}

  [[nodiscard]] std::size_t width(int /*slots*/) const override { return 12; }

  void run(const detail::ChainBatch& batch) override {
    std::vector<std::byte> memory(graph_.chain_bytes(batch.slots));
    for (std::size_t i = 0; i < batch.tasks.size(); ++i) {
      batch.outcomes[i] = detail::AnnealingChain<WarpInTurn>(graph_, batch.slots, memory.data())
                              .run(batch.tasks[i], batch.parents_of(i));
    }
  }

 private:
  detail::ChainGraph graph_;
};

/// The value of the best allowed child, once it is `wanted` or after so many generations. Each
/// child's fitness is checked against the CPU's.
double best_of_chains(const Game& game, const Options& options, Device device, int coalitions,
                      double wanted, int generations) {
  const detail::Source& source = detail::GameAccess::source(game);
  const detail::WideRules rules(game.agents(), options);
  const detail::PairProblem problem{*source.pair_weights(), detail::Sense::maximize, rules};
  const detail::PairGraph graph = detail::PairGraph::of(problem, false);
  const auto open = [&](const detail::ChainGraph& view) -> std::unique_ptr<detail::Chains> {
    if (device == Device::gpu) return detail::gpu_chains(view, 1e9);
    return std::make_unique<ChainsInTurn>(view);
  };
  detail::Population population(
      detail::chain_habitat(problem, coalitions, open, detail::Ranks::alone()), 1);
  detail::Context context;
  double best = detail::kForbidden;
  for (; generations > 0 && best < wanted; --generations) {
    population.breed(context, [&](const detail::Individual& child) {
      const detail::Fitness fitness = graph.fitness(graph.of_units(child.labels));
      REQUIRE(child.fitness.value == fitness.value);
      if (options.apart.empty()) REQUIRE(child.fitness.order == fitness.order);
      if (!rules.allows(child.labels)) return;
      double value = 0;
      for (const std::vector<int>& members : detail::groups_of(child.labels)) {
        value += source.value_of(members, problem.sense);
      }
      best = std::max(best, value);
    });
  }
  return best;
}

TEST_ON_EACH_DEVICE(chains_find_optimum, "Chains obey the rules, and find a small game's optimum") {
  for (int seed = 0; seed < (kSanitized ? 6 : 60); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const int agents = 1 + static_cast<int>(random() % 11);
    const Game game = random_pairs(agents, 0, random);
    Options options = seed % 4 == 0 ? Options() : random_rules(agents, random);
    options.connected.reset();
    const Result exact = solve(game, options);
    if (exact.status != Status::optimal) continue;
    CHECK(best_of_chains(game, options, device, agents, exact.value, 50) == exact.value);
  }
}

TEST_ON_EACH_DEVICE(chains_find_teams, "Chains find planted teams, in shared memory or beyond it") {
  const int agents = device == Device::gpu ? 610 : 45;
  const Game game = pairs_game(agents, [](int a, int b) { return a % 5 == b % 5 ? 1.0 : -1.0; });
  const int size = agents / 5;
  const double planted = 2.5 * size * (size - 1);
  CHECK(best_of_chains(game, {}, device, 3, planted, 9) == planted);
  CHECK(best_of_chains(game, {.max_size = size, .min_size = size}, device, 5, planted, 9) ==
        planted);
  CHECK(best_of_chains(game, {}, device, agents / 4, planted, 9) == planted);
}

}  // namespace
}  // namespace coalix::test
