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
#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/layouts.hpp"
#include "race/ceiling.hpp"
#include "race/figures.hpp"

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
    if (GameAccess::source(game).wide_list() == nullptr) continue;
    throw InputError(fmt::format(
        "a list of {} agents has no table for layouts to hold; solve it instead", game.agents()));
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
    require(names.insert(layout.name()).second,
            fmt::format("two layouts are called {}", quote(layout.name())));
  }
  require(!sizes.empty() && !names.empty(), "a benchmark needs a game and a layout");
  require(options.block_size >= 32 && options.block_size <= 1024 &&
              std::has_single_bit(static_cast<unsigned>(options.block_size)),
          "the block size must be a power of two from 32 to 1024");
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

class Race {
 public:
  explicit Race(const BenchOptions& options)
      : options_(options), games_(options.games), report_{options} {
    report_.options.games.clear();
    report_.options.progress = nullptr;
    std::ranges::sort(games_, {}, &Game::agents);
  }

  BenchReport run() && {
    if (options_.device != Device::cpu) enter_gpu();
    if (options_.device != Device::gpu) enter_cpu();
    if (entrants_.empty() && !gpu_absent_) throw InputError(report_.notes.front());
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
  /// Returns whether any layout can run there.
  bool enter(Device device) {
    const std::size_t before = entrants_.size();
    for (const LayoutRunner& layout : options_.layouts) {
      const std::optional<std::string> reason = why_not_on(code_of(layout), device);
      if (!reason) {
        entrants_.push_back({&layout, device});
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
    const std::string name = gpu_info().name;
    if (enter(Device::gpu)) report_.devices.push_back({Device::gpu, name, gpu_add_max_rate()});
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
    if (!enter(Device::cpu)) return;
    report_.devices.push_back(
        {Device::cpu,
         fmt::format("{} with {}", format_count(threads_, "thread"), vector_unit().name),
         cpu_add_max_rate(threads_)});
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
    Result result = solve_within(game, options, tuning_of(options_), context);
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
    Measurement& result = entrant.results.emplace_back(
        Measurement{std::string(entrant.layout->name()), entrant.device, game.agents()});
    if (const auto why_not = measure(entrant, game, result)) {
      result.skipped = report_.interrupted ? "interrupted" : *why_not;
    }
  }

  /// Fills in the figures, or returns why it cannot.
  std::optional<std::string> measure(Entrant& entrant, const Game& game, Measurement& result) {
    const DpJob job{game.agents(), &code_of(*entrant.layout)};
    result.splittings = job.splittings();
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
