// Runs the method on the chosen device, and turns what it finds into a Result.
#include "plan/solve.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <new>

#include "cpu/cpu.hpp"
#include "cuda/gpu.hpp"
#include "dp/dp.hpp"
#include "dp/opening.hpp"
#include "plan/choose.hpp"
#include "plan/report.hpp"

namespace coalix {

detail::TimedResult detail::solve_tuned(const Game& game, const Options& options,
                                        const Tuning& tuning) {
  const Source& source = GameAccess::source(game);
  const DpJob job{source.agents(), options.layout ? &code_of(*options.layout) : nullptr, tuning};
  const int threads = choose_threads(options.threads);
  validate(source, job, options);
  const Sense sense = options.minimize ? Sense::minimize : Sense::maximize;

  Monitor monitor(options);
  Findings findings;
  Result result;
  const auto end_with = [&](Status status, std::string message) {
    result.status = status;
    result.message = std::move(message);
  };
  const std::unique_ptr<Backend> cpu = cpu_backend(source, sense, threads, tuning.huge_pages);
  std::unique_ptr<Backend> gpu;
  try {
    gpu = choose_gpu(source, job, options.device, sense, threads);
    if (!gpu) require_room(*cpu, job);

    result.method = Method::dp;
    result.device = gpu ? Device::gpu : Device::cpu;
    result.layout = job.layout != nullptr ? job.layout->name : kTiled;

    findings.bound = source.agents() * source.most_per_member(sense);
    check_layout(job, result.device, monitor);
    Backend& worker = gpu ? *gpu : *cpu;
    solve_by_dp(source.home() == Home::host ? *cpu : worker, worker, job, monitor, findings);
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
  result.seconds.upload = gpu ? gpu->upload_seconds() : 0;
  gpu.reset();
  result.seconds.solve = monitor.seconds();
  return {std::move(result), monitor.splitting_seconds()};
}

Result solve(const Game& game, const Options& options) {
  return detail::solve_tuned(game, options, {}).result;
}

}  // namespace coalix
