// Decides what runs when, and times it.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <coalix/bench.hpp>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "api/solve.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/layouts.hpp"
#include "race/figures.hpp"
#include "race/hardware.hpp"

namespace coalix {
namespace detail {
namespace {

struct TimedResult {
  Result result;
  /// Empty if the DP did not run.
  std::optional<double> splitting_seconds;
};

constexpr int kMaxRepeats = 1000;

/// A solve this long is mostly splittings, so its time foretells a larger one's.
constexpr double kTellingSeconds = 0.03;
constexpr int kFirstTrialAgents = 12;

/// A solve longer than this warms itself up.
constexpr double kLongestWarmUp = 0.25;

void check_options(const BenchOptions& options) {
  for (const Game& game : options.games) {
    const Source& source = GameAccess::source(game);
    if (source.wide_list() == nullptr && !source.is_wide() && !source.is_costly()) continue;
    throw InputError(
        fmt::format("{} of {} agents has no table for layouts to hold; solve it instead",
                    source.wide_list() != nullptr ? "a list" : "this game", game.agents()));
  }
  const auto require = [](bool valid, const std::string& message) {
    if (!valid) throw InputError(message);
  };
  std::set<int> sizes;
  for (const Game& game : options.games) {
    require(sizes.insert(game.agents()).second,
            fmt::format("two games have {}", format_count(game.agents(), "agent")));
  }
  std::set<std::string_view> names;
  for (const LayoutRunner& layout : options.layouts) {
    require(names.insert(layout.name()).second && layout.name() != kShortTiled,
            fmt::format("two layouts are called {}", quote(layout.name())));
  }
  require(!sizes.empty() && !names.empty(), "a benchmark needs a game and a layout");
  for (const int size : options.block_size) {
    require(size >= 32 && size <= 1024 && std::has_single_bit(static_cast<unsigned>(size)),
            fmt::format("a block size must be a power of two from 32 to 1024, not {}", size));
    require(std::ranges::count(options.block_size, size) == 1,
            fmt::format("the block size {} is listed twice", size));
  }
  for (const Mapping mapping : options.mapping) {
    require(std::ranges::count(options.mapping, mapping) == 1,
            fmt::format("the mapping {} is listed twice", word_for(mapping)));
  }
  require(!launches_of(options).empty(), "a benchmark needs a mapping and a block size");
  require(options.repeats >= 1 && options.repeats <= kMaxRepeats,
          fmt::format("the repeats must be from 1 to {}", kMaxRepeats));
  require(options.budget > 0, "the budget must be more than 0 seconds");
}

double median(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  return (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
}

/// One layout on one device, which works its way up through the games.
struct Entrant {
  const LayoutRunner* layout;
  Device device;
  int score_bits = 32;
  std::optional<Launch> launch = {};
  /// One for each game so far.
  std::vector<Measurement> results = {};
  /// The quickest solve of the last size. On a busy machine the others tell more of its load.
  int last_agents = 0;
  double last_seconds = 0;

  /// Each further agent triples the splittings.
  [[nodiscard]] double expected_seconds(int agents) const {
    return last_seconds * std::pow(3.0, agents - last_agents);
  }
};

bool has_launch(const Entrant& entrant) { return entrant.launch.has_value(); }

class Race {
 public:
  explicit Race(const BenchOptions& options)
      : options_(options), games_(options.games), report_{options} {
    report_.options.games.clear();
    report_.options.progress = nullptr;
    report_.compiler = describe_compilers();
    std::ranges::sort(games_, {}, &Game::agents);
  }

  BenchReport run() && {
    if (options_.device != Device::cpu) enter_gpu();
    if (options_.device != Device::gpu) enter_cpu();
    if (entrants_.empty() && !gpu_absent_) throw InputError(report_.notes.front());
    if (launches_of(options_).size() > 1 && std::ranges::none_of(entrants_, has_launch)) {
      report_.notes.emplace_back("mappings and block sizes bear only on a GPU, and not on tiled");
    }
    while (Entrant* entrant = quickest()) take_turn(*entrant);
    for (const Entrant& entrant : entrants_) {
      std::ranges::copy(entrant.results, std::back_inserter(report_.measurements));
    }
    std::ranges::stable_sort(report_.measurements, {}, [](const Measurement& m) {
      return std::pair(m.device != Device::gpu, m.agents);
    });
    return std::move(report_);
  }

 private:
  void enter(const LayoutRunner& layout, Device device) {
    if (code_of(layout).is_tiled()) {
      for (const int bits : {32, 16}) entrants_.push_back({&layout, device, bits});
    } else if (device == Device::gpu) {
      for (const Launch launch : launches_of(options_)) {
        entrants_.push_back({&layout, device, 32, launch});
      }
    } else {
      entrants_.push_back({&layout, device});
    }
  }

  /// Returns whether any layout can run there.
  bool enter(Device device) {
    const std::size_t before = entrants_.size();
    for (const LayoutRunner& layout : options_.layouts) {
      const std::optional<std::string> reason = why_not_on(code_of(layout), device);
      if (!reason) {
        enter(layout, device);
      } else if (device == Device::gpu || options_.device == Device::cpu) {
        report_.notes.push_back(*reason);
      }
    }
    return entrants_.size() > before;
  }

  void enter_gpu() try {
    for (const Game& game : games_) {
      if (!on_their_gpu_) on_their_gpu_ = stay_on_gpu(GameAccess::source(game).gpu());
    }
    BenchDevice gpu = describe_gpu();
    if (enter(Device::gpu)) report_.devices.push_back(std::move(gpu));
  } catch (const NoGpu& reason) {
    gpu_absent_ = true;
    report_.notes.push_back(fmt::format(
        "cannot use a GPU: {}; on the CPU, natural, cardinality and tiled run", reason.what()));
  }

  void enter_cpu() {
    const auto on_gpu = [](const Game& game) {
      return GameAccess::source(game).home() == Home::gpu;
    };
    if (options_.device == Device::automatic && std::ranges::any_of(games_, on_gpu)) return;
    if (enter(Device::cpu)) report_.devices.push_back(describe_cpu(threads_));
  }

  /// The entrant whose next game should take the least time, if any has one left.
  Entrant* quickest() {
    const auto has_game = [&](const Entrant& entrant) {
      return entrant.results.size() < games_.size();
    };
    const auto best = std::ranges::min_element(entrants_, {}, [&](const Entrant& entrant) {
      return has_game(entrant) ? entrant.expected_seconds(next_game(entrant).agents()) : kInfinity;
    });
    return best != entrants_.end() && has_game(*best) ? &*best : nullptr;
  }

  [[nodiscard]] const Game& next_game(const Entrant& entrant) const {
    return games_[entrant.results.size()];
  }

  [[nodiscard]] double seconds_left() const {
    return std::max(0.0, options_.budget - watch_.seconds());
  }

  [[nodiscard]] bool has_time_for(double seconds) const {
    return !report_.interrupted && seconds < seconds_left();
  }

  [[nodiscard]] Tuning tuning(const Entrant& entrant) const {
    Tuning tuning = entrant.launch ? tuning_of(*entrant.launch) : Tuning();
    tuning.huge_pages = options_.huge_pages;
    tuning.first_bits = entrant.score_bits;
    return tuning;
  }

  TimedResult solve(Entrant& entrant, const Game& game) {
    const auto progress = [&](const Progress&) {
      const double share = std::min(1.0, watch_.seconds() / options_.budget);
      if (options_.progress && !options_.progress({share, watch_.seconds(), seconds_left()})) {
        report_.interrupted = true;
      }
      return !report_.interrupted;
    };
    const Options options{.minimize = options_.minimize,
                          .device = entrant.device,
                          .threads = threads_,
                          .time_limit = std::max(0.0, seconds_left()),
                          .progress = progress,
                          .layout = *entrant.layout};
    Context context(options);
    Result result = solve_within(game, options, tuning(entrant), context);
    TimedResult timed{std::move(result), context.splitting_seconds};
    if (timed.splitting_seconds) {
      if (std::exchange(entrant.last_agents, game.agents()) != game.agents()) {
        entrant.last_seconds = kInfinity;
      }
      entrant.last_seconds = std::min(entrant.last_seconds, timed.result.seconds.solve);
    }
    return timed;
  }

  /// Solves small games until their time foretells this one's, then this one if it is quick.
  void warm_up(Entrant& entrant, const Game& game) {
    const auto trial = [&](int agents) {
      try {
        return has_time_for(0) &&
               solve(entrant, generate("uniform", agents)).splitting_seconds.has_value();
      } catch (const InputError&) {
        return false;  // a user's layout need only serve the sizes that were asked for
      }
    };
    // The very first solve loads the kernels, so its time tells nothing.
    const bool first = entrant.last_agents == 0;
    if (first) trial(kFirstTrialAgents);
    bool going = !first || trial(kFirstTrialAgents);
    // One stall of a small solve must not rule the game out, so a doubt is worth another trial.
    const auto is_worth_a_trial = [&] {
      return entrant.last_seconds < kTellingSeconds ||
             (!has_time_for(entrant.expected_seconds(game.agents()) * options_.repeats) &&
              entrant.last_seconds < kLongestWarmUp);
    };
    while (going && entrant.last_agents + 1 < game.agents() && is_worth_a_trial()) {
      going = trial(entrant.last_agents + 1);
    }
    const double expected = entrant.expected_seconds(game.agents());
    if (expected < kLongestWarmUp && has_time_for(expected * (options_.repeats + 1))) {
      solve(entrant, game);
    }
  }

  void take_turn(Entrant& entrant) {
    const Game& game = next_game(entrant);
    const DpJob job{game.agents(), &code_of(*entrant.layout), tuning(entrant)};
    Measurement& result = entrant.results.emplace_back(Measurement{
        .layout = std::string(entrant.score_bits == 16 ? kShortTiled : entrant.layout->name()),
        .device = entrant.device,
        .agents = game.agents(),
        .splittings = job.splittings(),
        .score_bits = entrant.score_bits,
        .table_bytes =
            (job.by_levels() ? std::ldexp(1, job.agents) : job.scores()) * entrant.score_bits / 8,
        .launch = entrant.launch});
    if (const auto why_not = measure(entrant, game, job, result)) {
      result.skipped = report_.interrupted ? "interrupted" : *why_not;
    }
  }

  /// Fills in the figures, or returns why it cannot.
  std::optional<std::string> measure(Entrant& entrant, const Game& game, const DpJob& job,
                                     Measurement& result) {
    if (auto reason = why_no_room(GameAccess::source(game), job, entrant.device)) return reason;
    warm_up(entrant, game);
    if (!has_time_for(entrant.expected_seconds(game.agents()) * options_.repeats)) {
      return std::string(kOverBudget);
    }

    std::vector<double> splitting;
    std::vector<double> whole;
    while (std::ssize(whole) < options_.repeats) {
      const TimedResult timed = solve(entrant, game);
      const Status status = timed.result.status;
      if (status == Status::time_limit) return std::string(kOverBudget);
      if (status != Status::optimal && status != Status::infeasible) return timed.result.message;
      compare(game.agents(), timed.result);
      result.optimum = timed.result.value;
      splitting.push_back(timed.splitting_seconds.value_or(0));
      whole.push_back(timed.result.seconds.solve);
    }
    result.seconds = median(splitting);
    result.least_seconds = std::ranges::min(splitting);
    result.most_seconds = std::ranges::max(splitting);
    result.solve_seconds = median(whole);
    return std::nullopt;
  }

  void compare(int agents, const Result& result) {
    const Result& first = first_results_.try_emplace(agents, result).first->second;
    if (!same_optimum(first, result, agents)) report_.optima_agree = false;
  }

  const BenchOptions& options_;
  const int threads_ = choose_threads(options_.threads);
  const Stopwatch watch_;
  std::vector<Game> games_;
  std::shared_ptr<const void> on_their_gpu_;
  std::vector<Entrant> entrants_;
  std::map<int, Result> first_results_;
  BenchReport report_;
  bool gpu_absent_ = false;
};

}  // namespace
}  // namespace detail

BenchReport benchmark(const BenchOptions& options) {
  detail::check_options(options);
  return detail::Race(options).run();
}

}  // namespace coalix
