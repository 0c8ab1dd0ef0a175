// Ranks share a solve. Here they are threads; cli/mpi_test.cpp has them as processes.
#include <barrier>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <future>

#include "api/solve.hpp"
#include "dp/stripes.hpp"
#include "prune/pass.hpp"
#include "support/long_runs.hpp"

namespace coalix::test {
namespace {

using detail::Ranks;

class ThreadRank final : public Ranks {
 public:
  struct Room {
    explicit Room(int size) : barrier(size), posts(size) {}

    std::barrier<> barrier;
    std::vector<std::pair<const std::byte*, detail::Digest>> posts;
  };

  ThreadRank(Room& room, int rank) : room_(room), rank_(rank) {}
  ThreadRank(const ThreadRank&) = delete;
  ThreadRank& operator=(const ThreadRank&) = delete;
  ~ThreadRank() override {
    room_.posts[rank_] = {};
    room_.barrier.arrive_and_drop();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(room_.posts.size()); }

  void exchange(std::byte* all, std::span<const std::uint64_t> cuts,
                detail::Digest topic) override {
    const detail::Digest step = detail::digest_of(topic, cuts);
    room_.posts[rank_] = {all, step};
    room_.barrier.arrive_and_wait();
    const bool agree =
        std::ranges::all_of(room_.posts, [&](auto post) { return post.second == step; });
    for (int r = 0; r < size() && agree; ++r) {
      if (r != rank_) {
        std::copy_n(room_.posts[r].first + cuts[r], cuts[r + 1] - cuts[r], all + cuts[r]);
      }
    }
    room_.barrier.arrive_and_wait();
    if (!agree) throw std::logic_error("the ranks are out of step");
  }

 private:
  Room& room_;
  int rank_;
};

/// Checks that work(ranks) gives each of so many ranks what it gives one alone.
void check_among(int size, auto work) {
  const auto expected = work(Ranks::alone());
  ThreadRank::Room room(size);
  std::vector<std::future<decltype(work(Ranks::alone()))>> outcomes(size);
  for (int rank = 0; rank < size; ++rank) {
    outcomes[rank] = std::async(std::launch::async, [&, rank] {
      ThreadRank own(room, rank);
      return work(own);
    });
  }
  for (auto& outcome : outcomes) CHECK(outcome.get() == expected);
}

TEST_ON_EACH_DEVICE(shared_solves, "Every rank ends with what one process finds") {
  for (int size = 2; const LongRun& run : long_runs()) {
    CAPTURE(run.name, size);
    check_among(size, [&](Ranks& ranks) {
      const Answer answer = run.solve({.device = device, .threads = 1}, ranks);
      return answer.empty() ? throw std::logic_error("it was not solved") : answer;
    });
    size = size == 2 ? 3 : 2;
  }
}

TEST_CASE("Ranks on a GPU exchange the stages that are long enough", "[gpu][large]") {
  skip_without_gpu();
  check_among(3, [](Ranks& ranks) {
    const Options options{.method = Method::dp, .device = Device::gpu};
    return masks_of(solve_among(ranks, generate("team-skill", 28), options));
  });
}

TEST_ON_EACH_DEVICE(shared_evolution, "Ranks breed the generations that one process does") {
  Values weights(70 * 70);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const std::size_t pair = std::min(i / 70, i % 70) * 70 + std::max(i / 70, i % 70);
    weights[i] =
        (i / 70 % 5 == i % 5 ? 3.0 : -9.0) + static_cast<double>(detail::scramble(pair) % 11);
  }
  check_among(3, [&](Ranks& ranks) {
    const Options options{.method = Method::evolve, .device = device, .gap = 0.6};
    const Result result = solve_among(ranks, Game::from_pair_weights(weights), options);
    return detail::digest_by([&](detail::Writer& writer) {
      for (const Coalition& coalition : result.coalitions) writer(coalition.members);
    });
  });
}

TEST_ON_EACH_DEVICE(shared_passes,
                    "A shared pass returns one process's shortlist, however values lie") {
  constexpr int kAgents = 20;
  // The best values lie anywhere, or where no sample does, or only there.
  const int favoured = GENERATE(-1, 0, 2);
  Values values = values_of(generate("uniform", kAgents));
  for (Mask i = 0; i < values.size(); ++i) values[i] += size_of(i >> 16) == favoured ? 100 : 0;
  const Game game = Game::from_table(std::move(values));
  check_among(2, [&](Ranks& ranks) {
    detail::Context context(Options{.threads = 1}, ranks);
    const detail::Shortlist found =
        make_pass(detail::GameAccess::source(game), 0, *backend_for(game, device, 1),
                  {.prices = {}, .capacity = 30'000}, context);
    return detail::digest_of(found);
  });
}

TEST_CASE("Stripes are cut into parts of nearly equal work") {
  const int parts = GENERATE(1, 3, 16, 64);
  const detail::Stretch stripes{100, bit(16)};
  const std::vector<std::uint64_t> cuts = detail::even_cuts(stripes, parts);
  REQUIRE(std::ssize(cuts) == parts + 1);
  CHECK(cuts.front() == stripes.begin);
  CHECK(cuts.back() == stripes.end);
  for (int part = 0; part < parts; ++part) {
    CHECK(detail::work_of({cuts[part], cuts[part + 1]}) <= 1.02 * detail::work_of(stripes) / parts);
  }
  CHECK(detail::even_cuts({7, 8}, parts).back() == 8);
}

}  // namespace
}  // namespace coalix::test
