// Checks a batch, has it solved, and turns what happens into a BatchResult.
#include "api/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <cstring>
#include <new>

#include "api/report.hpp"
#include "api/solve.hpp"
#include "api/validate.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "device/cuda/batch.hpp"
#include "device/ruled_view.hpp"
#include "device/sources.hpp"
#include "plan/batch.hpp"
#include "plan/layouts.hpp"

namespace coalix {
namespace detail {
namespace {

void check_room(std::string_view name, std::size_t given, std::size_t needed) {
  if (given == 0 || given == needed) return;
  throw InputError(
      fmt::format("there is room for {} {}, but the batch has {}", given, name, needed));
}

bool overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  constexpr std::less kBefore;
  return !a.empty() && !b.empty() && kBefore(a.data(), b.data() + b.size()) &&
         kBefore(b.data(), a.data() + a.size());
}

void check_apart(const TableStack& games, const BatchOptions& options) {
  const std::span tables(static_cast<const std::byte*>(games.first.data),
                         static_cast<const std::byte*>(games.from(games.count, 0).first.data));
  const auto values = std::as_bytes(options.values);
  const auto labels = std::as_bytes(options.labels);
  if (overlap(tables, values) || overlap(tables, labels) || overlap(values, labels)) {
    throw InputError("the tables, the values and the labels must not share memory");
  }
}

class BatchSolve {
 public:
  BatchSolve(const TableStack& games, const BatchOptions& options, const BatchNames& names)
      : games_(games),
        names_(names),
        agents_(games.first.agents),
        options_{.minimize = options.minimize,
                 .device = options.device,
                 .threads = options.threads,
                 .time_limit = options.time_limit,
                 .progress = options.progress},
        job_{games, sense_of(options_), choose_threads(options.threads), {}} {
    // Making a source reads no value.
    validate(*source_of(games, 0), options_);
    check_room("values", options.values.size(), games.count);
    check_room("labels", options.labels.size(), games.count * agents_);
    check_apart(games, options);
    if (!options.values.empty()) job_.answers.values = options.values.data();
    if (!options.labels.empty()) job_.answers.labels = options.labels.data();
  }

  BatchResult run() {
    within_limits(result_, "last game was solved", without_gpu(), [&] {
      make_room();
      context_.plan(job_.steps() * static_cast<double>(games_.count));
      if (suits_batch_kernels(agents_)) {
        solve_together();
      } else {
        solve_one_by_one();
      }
      if (result_.status == Status::optimal) context_.finish();
    });
    if (result_.status == Status::no_device) result_.device = Device::automatic;
    const std::size_t left = games_.count - result_.finished;
    blank(job_.answers.values, result_.finished, left);
    blank(job_.answers.labels, result_.finished * agents_, left * agents_);
    result_.seconds.solve = context_.seconds();
    return std::move(result_);
  }

 private:
  /// For the answers that the caller has given none.
  void make_room() {
    Answers& answers = job_.answers;
    const std::size_t values = answers.values == nullptr ? games_.count : 0;
    const std::size_t labels = answers.labels == nullptr ? games_.count * agents_ : 0;
    require_host_bytes(static_cast<double>(values * sizeof(double) + labels),
                       "the result of the batch");
    result_.values.resize(values);
    if (values > 0) answers.values = result_.values.data();
    result_.labels.resize(labels);
    if (labels > 0) answers.labels = result_.labels.data();
  }

  void solve_together() try {
    Planner planner({.device = options_.device}, context_);
    solve_small_games(job_, planner, result_);
  } catch (const FaultyGame& faulty) {
    // Alone, the game is refused with the reason.
    Context afresh;
    solve_alone(faulty.game, {.minimize = options_.minimize, .method = Method::dp}, afresh);
    throw InputError(blame(faulty.game, describe_overflow(job_.sense)));
  }

  void solve_one_by_one() {
    const auto share = [this](std::size_t games) {
      return static_cast<double>(games) / static_cast<double>(games_.count);
    };
    // Many games have no one value.
    const Watch watch(context_, [](const Standing&) { return Standing(); });
    for (std::size_t& game = result_.finished; game < games_.count; ++game) {
      context_.begin_part(share(game), share(game + 1));
      context_.poll();
      const Result result = solve_alone(game, options_, context_);
      if (result.status == Status::time_limit || result.status == Status::interrupted) {
        throw Stopped(result.status);
      }
      if (result.status != Status::optimal && result.status != Status::infeasible) {
        result_.status = result.status;
        result_.message = blame(game, result.message);
        return;
      }
      if (result.device != Device::automatic) result_.device = result.device;
      result_.seconds.upload += result.seconds.upload;
      write(game, result);
    }
  }

  Result solve_alone(std::size_t game, const Options& options, Context& context) const try {
    return solve_within(GameAccess::make(source_of(games_, game), names_.agents), options, {},
                        context);
  } catch (const InputError& error) {
    throw InputError(blame(game, error.what()));
  }

  [[nodiscard]] std::string blame(std::size_t game, std::string_view problem) const {
    return fmt::format("game {}: {}", names_.first_game + game, problem);
  }

  void write(std::size_t game, const Result& result) const {
    std::vector<std::int8_t> labels(agents_, -1);
    for (std::int8_t label = 0; const Coalition& coalition : result.coalitions) {
      for (const int agent : coalition.members) labels[agent] = label;
      ++label;
    }
    const Answers answers = job_.answers.from(game, agents_);
    copy(answers.values, &result.value, sizeof(double));
    copy(answers.labels, labels.data(), labels.size());
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    if (games_.gpu) {
      copy_anywhere(*games_.gpu, to, from, bytes);
    } else {
      std::memcpy(to, from, bytes);
    }
  }

  /// With all bits set, a value is NaN and a label is −1.
  template <class T>
  void blank(T* array, std::size_t first, std::size_t count) const {
    if (array == nullptr || count == 0) return;
    if (games_.gpu) {
      set_anywhere(*games_.gpu, array + first, 0xff, count * sizeof(T));
    } else {
      std::memset(array + first, 0xff, count * sizeof(T));
    }
  }

  const TableStack& games_;
  const BatchNames& names_;
  int agents_;
  Options options_;
  BatchJob job_;
  Context context_{options_};
  BatchResult result_;
};

}  // namespace

BatchResult solve_stack(const TableStack& games, const BatchOptions& options,
                        const BatchNames& names) {
  return BatchSolve(games, options, names).run();
}

}  // namespace detail

BatchResult solve_batch(const Tables& games, const BatchOptions& options) {
  return detail::solve_stack(detail::TableStack::of(games), options, {});
}

}  // namespace coalix
