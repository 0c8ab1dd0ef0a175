// Runs a plan, and turns what it finds into a Result.
#include "plan/solve.hpp"

#include <fmt/format.h>

#include <atomic>
#include <coalix/error.hpp>
#include <new>
#include <thread>

#include "cuda/gpu.hpp"
#include "lists/solve.hpp"
#include "model/ruled.hpp"
#include "plan/choose.hpp"
#include "plan/plan.hpp"
#include "plan/report.hpp"

namespace coalix {
namespace detail {
namespace {

/// A game's values as one solve sees them: under its rules, and open to being stopped.
class View {
 public:
  View(const Source& source, const Options& options, Monitor& monitor)
      : source_(&source), watched_(source.watched([this, &monitor] { poll(monitor); })) {
    if (watched_) source_ = watched_.get();
    if (options.max_size && *options.max_size < source.agents()) {
      ruled_ = under_rules(*source_, {.max_size = *options.max_size});
      source_ = ruled_.get();
    }
  }

  [[nodiscard]] const Source& source() const { return *source_; }

 private:
  /// Only the caller's thread may use the monitor. The others stop once it has.
  void poll(Monitor& monitor) {
    if (const Status status = stop_; status != Status::optimal) throw Stopped(status);
    if (std::this_thread::get_id() != caller_) return;
    try {
      monitor.advance(0);
    } catch (const Stopped& stop) {
      stop_ = stop.status;
      throw;
    }
  }

  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Status> stop_ = Status::optimal;
  const Source* source_;
  std::unique_ptr<const Source> watched_;
  std::unique_ptr<const Source> ruled_;
};

}  // namespace
}  // namespace detail

detail::TimedResult detail::solve_tuned(const Game& game, const Options& options,
                                        const Tuning& tuning) {
  const Source& source = GameAccess::source(game);
  const DpJob job{source.agents(), options.layout ? &code_of(*options.layout) : nullptr, tuning};
  validate(source, job, options);
  const Sense sense = sense_of(options);

  Monitor monitor(options);
  Findings findings;
  Result result;
  const auto end_with = [&](Status status, std::string message) {
    result.status = status;
    result.message = std::move(message);
  };
  const View view(source, options, monitor);
  std::optional<Plan> plan(std::in_place, view.source(), job, options, monitor, result);
  try {
    findings.bound = source.agents() * source.most_per_member(sense);
    plan->run(findings);
    monitor.finish();
    if (findings.best) {
      result.status = Status::optimal;
    } else {
      end_with(Status::infeasible, "no partition of all the agents uses only allowed coalitions");
    }
  } catch (const Stopped& stop) {
    end_with(stop.status, stop.status == Status::time_limit
                              ? "the time limit came before the optimum was proved"
                              : "interrupted before the optimum was proved");
  } catch (const NoGpu& reason) {
    end_with(Status::no_device,
             fmt::format("cannot use a GPU: {}; {}", reason.what(), without_gpu(job)));
  } catch (const OutOfMemory& shortage) {
    end_with(Status::memory_limit, shortage.what());
  } catch (const std::bad_alloc&) {
    end_with(Status::memory_limit, "memory that was free at the start could not be had");
  } catch (const InvalidValue& invalid) {
    throw InputError(describe_invalid(game, sense, invalid.part));
  } catch (const SumOverflow&) {
    throw InputError(describe_overflow(sense));
  }
  report(findings, source, sense, result);
  result.seconds.upload = plan->upload_seconds();
  plan.reset();
  result.seconds.solve = monitor.seconds();
  return {std::move(result), monitor.splitting_seconds()};
}

Result solve(const Game& game, const Options& options) {
  if (std::optional<Result> result = detail::solve_list(game, options)) return *std::move(result);
  return detail::solve_tuned(game, options, {}).result;
}

}  // namespace coalix
