// Solves that are stopped, and go on from their checkpoints.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/stopwatch.hpp"
#include "io/checkpoint_file.hpp"
#include "support/files.hpp"
#include "support/long_runs.hpp"

namespace coalix::test {
namespace {

using Catch::Matchers::ContainsSubstring;

detail::SavedRun saved_in(const std::filesystem::path& path) {
  return detail::read_checkpoint(path, [] {}).value_or(detail::SavedRun());
}

/// Stops the run again and again, each time a little later, so that it ends on any machine.
void check_resumed(const LongRun& run, std::span<const Device> devices) {
  CAPTURE(run.name);
  const detail::Stopwatch watch;
  const Answer expected = run.solve({.device = devices.front()}, detail::Ranks::alone());
  REQUIRE(!expected.empty());
  const Folder folder;
  Options how{.time_limit = watch.seconds() / 16,
              .checkpoint = folder.path() / "run",
              .checkpoint_every = 0};
  Answer answer;
  for (std::size_t attempt = 0; answer.empty(); ++attempt, how.time_limit *= 1.3) {
    how.device = devices[attempt % devices.size()];
    how.threads = 1 + static_cast<int>(attempt % 3);
    answer = run.solve(how, detail::Ranks::alone());
  }
  // Devices may choose differently among ties.
  const auto heeded = [&](const Answer& all) {
    return devices.size() > 1 ? all.substr(0, all.find(' ')) : all;
  };
  CHECK(heeded(answer) == heeded(expected));
  how.time_limit = detail::kInfinity;
  CHECK(run.solve(how, detail::Ranks::alone()) == answer);
  CHECK(folder.list() == std::vector<std::string>{"run"});
  CHECK(folder.read("run").size() < 10'000);
}

TEST_ON_EACH_DEVICE(resumed_runs, "A run that is stopped many times ends as one that is not") {
  for (const LongRun& run : long_runs()) check_resumed(run, {&device, 1});
}

TEST_CASE("A run goes on from the other device's checkpoint", "[gpu]") {
  skip_without_gpu();
  for (const LongRun& run : long_runs()) check_resumed(run, std::array{Device::cpu, Device::gpu});
}

TEST_CASE("A callback that throws leaves a checkpoint, and evolution goes on from its best") {
  const Folder folder;
  const Game game = generate("ndcs", 50);
  Options options{.method = Method::evolve, .checkpoint = folder.path() / "run"};
  double best = NAN;
  options.progress = [&](const Progress& progress) {
    best = progress.value;
    if (!std::isnan(best)) throw std::range_error("enough");
    return true;
  };
  CHECK_THROWS_AS(solve(game, options), std::range_error);
  options.progress = [calls = 0](const Progress& progress) mutable {
    return ++calls < 9 && std::isnan(progress.value);
  };
  CHECK(solve(game, options).value >= best);
}

TEST_CASE("Each of many further solves is kept, though the first came from the checkpoint") {
  const Folder folder;
  const Auction auction = scattered_bids(12, 220);
  AuctionOptions options{.checkpoint = folder.path() / "run"};
  solve_auction(auction, options);
  options.shortfalls = true;
  const AuctionResult result = solve_auction(auction, options);
  REQUIRE(result.losers.value_or(std::vector<Loser>()).size() > 200);
  CHECK(saved_in(folder.path() / "run").entries.size() > 100);
}

TEST_CASE("A proof among many agents is not made twice") {
  constexpr int kAgents = 70;
  Values weights(std::size_t{kAgents} * kAgents);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = i / kAgents % 5 == i % 5 ? 3 : -1;
    if (i / kAgents + i % kAgents == kAgents) weights[i] = 2;
  }
  const Folder folder;
  const Game game = Game::from_pair_weights(weights);
  Options options{.checkpoint = folder.path() / "run"};
  const Result proved = solve(game, options);
  // Evolution alone could not meet the bound.
  options.method = Method::evolve;
  options.time_limit = 20;
  const Result again = solve(game, options);
  CHECK(again.status == Status::optimal);
  CHECK(again.value == proved.value);
}

TEST_CASE("A save leaves alone what another job has put in its place") {
  const Folder folder;
  Options options{.method = Method::evolve, .checkpoint = folder.path() / "run"};
  options.progress = [&](const Progress& progress) {
    if (!std::isnan(progress.value)) folder.write("run", "a thesis");
    return std::isnan(progress.value);
  };
  CHECK_THAT(solve(generate("ndcs", 50), options).notes.at(0), ContainsSubstring("would be lost"));
  CHECK(folder.read("run") == "a thesis");
}

TEST_CASE("A checkpoint knows its values and its rules, in whatever order those come") {
  const Folder folder;
  Values values = nasty_game("integer ties", 14, 1);
  const Options options{.apart = {{0, 1}, {2, 3}}, .checkpoint = folder.path() / "run"};
  const double optimum = solve(Game::from_table(values), options).value;
  const std::string saved = folder.read("run");
  const auto check_refused = [&](const auto& change, const std::string& reason) {
    Options changed = options;
    change(changed);
    CHECK_THROWS_WITH(solve(Game::from_table(values), changed), ContainsSubstring(reason));
    CHECK(folder.read("run") == saved);
  };
  check_refused([](Options& other) { other.minimize = true; }, "other rules");
  check_refused([](Options& other) { other.max_coalitions = 3; }, "other rules");
  check_refused([](Options& other) { other.apart.pop_back(); }, "other rules");
  check_refused([](Options& other) { other.quota = {{{4, 5}, 0, 1}}; }, "other rules");
  CHECK_THROWS_WITH(solve_auction(scattered_bids(9, 9), {.checkpoint = options.checkpoint}),
                    ContainsSubstring("another auction"));
  values[12'345] += 1;
  check_refused([](Options&) {}, "another game");
  values[12'345] -= 1;

  const Options reordered{.method = Method::prune,
                          .apart = {{3, 2}, {1, 0}},
                          .top = 2,
                          .checkpoint = options.checkpoint};
  const Result ranked = solve(Game::from_table(values), reordered);
  CHECK(ranked.value == optimum);
  CHECK(ranked.alternatives.size() == 2);
  CHECK_THROWS_WITH(
      solve(Game::from_callable(2, [](auto) { return 1.0; }), {.checkpoint = options.checkpoint}),
      ContainsSubstring("callable"));
}

TEST_CASE("A checkpoint with any byte changed or any end cut off is refused, and left as it is") {
  const Folder folder;
  const Options options{.checkpoint = folder.path() / "run"};
  const Game game = generate("uniform", 5);
  solve(game, options);
  const std::string whole = folder.read("run");
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 1;
    for (const std::string& bytes : {changed, whole.substr(0, place)}) {
      folder.write("run", bytes);
      REQUIRE_THROWS_AS(solve(game, options), InputError);
      REQUIRE(folder.read("run") == bytes);
    }
  }
}

/// The fixtures are runs that the first release with checkpoints has left half done.
TEST_CASE("Checkpoints of format 1 open, and each of their entries is taken up") {
  const std::string name = GENERATE("dp", "prune", "wide");
  const Folder folder;
  const std::filesystem::path path = folder.path() / "run";
  const auto optimum = [&](const std::optional<std::filesystem::path>& checkpoint) {
    if (name == "wide") {
      return solve_auction(
                 generate_auction("bundles", 160, 360),
                 {.method = Method::prune, .device = Device::cpu, .checkpoint = checkpoint})
          .value;
    }
    Values table(bit(19));
    for (Mask i = 0; i < table.size(); ++i) {
      table[i] = static_cast<double>(i * i % 10'007 * size_of(i));
    }
    return solve(name == "dp" ? generate("ndcs", 18) : Game::from_table(table),
                 {.method = name == "dp" ? Method::dp : Method::prune,
                  .device = Device::cpu,
                  .checkpoint = checkpoint})
        .value;
  };
  const std::filesystem::path fixture =
      std::filesystem::path(COALIX_FIXTURES) / (name + "-1.checkpoint");
  if (!exists(fixture.parent_path())) SKIP("the sources are not at hand");
  std::filesystem::copy(fixture, path);
  CHECK(optimum(path) == optimum({}));

  const detail::SavedRun saved = saved_in(fixture);
  REQUIRE(saved.entries.size() >= 2);
  for (const std::string& emptied : saved.entries | std::views::keys) {
    CAPTURE(emptied);
    std::map<std::string, detail::Write> entries;
    for (const auto& named : saved.entries) {
      const std::string_view bytes = named.first == emptied ? "" : named.second.bytes;
      entries[named.first] = [bytes](detail::Writer& writer) {
        writer.array(bytes.data(), bytes.size());
      };
    }
    write_checkpoint(path, saved.identity, entries);
    CHECK_THROWS_WITH(optimum(path), ContainsSubstring("does not fit"));
  }
}

}  // namespace
}  // namespace coalix::test
