#include "plan/batch.hpp"

#include <cmath>

#include "device/cpu/batch.hpp"
#include "device/cuda/batch.hpp"

namespace coalix::detail {

void solve_small_games(const BatchJob& job, Planner& planner, BatchResult& result) {
  constexpr double kStepsOnCore = 6e9;  // a second
  constexpr double kStepsOnGpu = 2e12;
  const Work upload = Work{3e-10, 1e-9} * std::ldexp(1.0, job.agents());
  const auto games = static_cast<double>(job.games.count);
  const Home home = job.games.gpu ? Home::gpu : Home::host;
  result.device = planner.choose(home, games * job.steps() / kStepsOnCore / job.threads,
                                 games * (job.steps() / kStepsOnGpu + upload.seconds(job.threads)));
  try {
    if (result.device == Device::gpu) solve_batch_on_gpu(job, planner.context, result);
  } catch (const std::bad_alloc&) {
    if (planner.needs_gpu(home)) throw;
    result.device = Device::cpu;
  }
  if (result.device == Device::cpu) solve_batch_on_cpu(job, planner.context, result);
}

}  // namespace coalix::detail
