// Chooses the device, runs the method, and turns what it finds into a Result.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <coalix/solve.hpp>
#include <new>

#include "cpu/cpu.hpp"
#include "cuda/gpu.hpp"
#include "dp/dp.hpp"
#include "dp/opening.hpp"
#include "plan/report.hpp"

namespace coalix {
namespace detail {
namespace {

/// Below this, a few cores are done before CUDA has started. It does not depend on the number of
/// threads, because the device can decide which of two equal partitions is returned.
constexpr int kLeastAgentsForGpu = 24;

void validate(const Source& source, const Options& options) {
  if (options.threads < 0 || options.threads > kMaxThreads) {
    throw InputError(fmt::format("the number of threads must be from 0 to {}", kMaxThreads));
  }
  if (!(options.time_limit >= 0)) throw InputError("the time limit must be 0 or more seconds");
  if (options.device == Device::cpu && source.home() == Home::gpu) {
    throw InputError("the CPU cannot read a table in GPU memory; use the device gpu or auto");
  }
}

/// The GPU, if it was asked for or is worth using, with room for the DP. Otherwise nothing.
std::unique_ptr<Backend> choose_gpu(const Source& source, Device device, Sense sense, int threads) {
  const auto open = [&] {
    auto gpu = gpu_backend(source, sense, threads);
    require_dp_memory(*gpu, source.agents());
    return gpu;
  };
  if (device == Device::gpu || source.home() == Home::gpu) return open();
  if (device == Device::cpu || source.agents() < kLeastAgentsForGpu) return nullptr;
  try {
    return open();
  } catch (const NoGpu&) {
    return nullptr;
  } catch (const OutOfMemory&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace
}  // namespace detail

Result solve(const Game& game, const Options& options) {
  using namespace detail;
  const Source& source = GameAccess::source(game);
  validate(source, options);
  const Sense sense = options.minimize ? Sense::minimize : Sense::maximize;
  const int threads = options.threads > 0 ? options.threads : default_threads();

  Monitor monitor(options);
  Findings findings;
  Result result;
  const auto end_with = [&](Status status, std::string message) {
    result.status = status;
    result.message = std::move(message);
  };
  const std::unique_ptr<Backend> cpu = cpu_backend(source, sense, threads);
  std::unique_ptr<Backend> gpu;
  try {
    gpu = choose_gpu(source, options.device, sense, threads);
    if (!gpu) require_dp_memory(*cpu, source.agents());
    result.method = Method::dp;
    result.device = gpu ? Device::gpu : Device::cpu;
    result.layout = "tiled";

    findings.bound = source.agents() * source.most_per_member(sense);
    Backend& worker = gpu ? *gpu : *cpu;
    solve_by_dp(source.home() == Home::host ? *cpu : worker, worker, source.agents(), monitor,
                findings);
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
             fmt::format("cannot use a GPU: {}; choose the device cpu or auto", reason.what()));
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
  return result;
}

}  // namespace coalix
