// How long each way to solve takes, fitted to the benchmarks: on server cores with AVX-512, and on
// an H100 for any GPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <coalix/solve.hpp>

#include "device/dp_job.hpp"
#include "device/enumerable.hpp"
#include "dp/bidders.hpp"
#include "model/set_problem.hpp"
#include "prune/pricer.hpp"

namespace coalix::detail {

constexpr double kGpuStartSeconds = 0.3;

/// The least in which pruning proves anything.
constexpr double kLeastPruningSeconds = 0.01;

/// What `auto` may lose by trying to prune, as a share of the DP's time.
constexpr double kPruningShare = 0.17;

/// The same for complete valuations, where pruning wins more often and by more.
constexpr double kTablePruningShare = 0.3;

/// What the search of a SetProblem may take, as a share of the time that HiGHS is likely to.
constexpr double kSearchShare = 0.15;

/// The same where no DP applies. Among so many rows, the tree of prices soon overtakes the search.
constexpr double kWideSearchShare = 0.01;

/// HiGHS's cuts take care of such a problem.
inline bool is_mostly_pairs(const SetProblem& problem) {
  return static_cast<double>(problem.columns.members()) <
         2.5 * static_cast<double>(problem.columns.size());
}

/// HiGHS's time, in orders of magnitude, if it hardly has to branch. It grows faster than the bids
/// do for the same goods.
inline double easy_highs_seconds(const SetProblem& problem, int goods) {
  const auto count = static_cast<double>(problem.columns.size() + problem.rows.size());
  return 0.1 + 1e-4 * count * std::max(1.0, count / goods / 20);
}

/// With branching, it grows with the share of the bound that `rounding` the linear program loses.
inline double highs_seconds(const SetProblem& problem, int goods, double rounding) {
  const double branching = std::clamp(std::pow(rounding / 0.02, 2), 1.0, 30.0);
  return easy_highs_seconds(problem, goods) * (is_mostly_pairs(problem) ? 1 : branching);
}

/// With less free memory, a GPU is not asked to hold a tree.
constexpr double kLeastGpuBytesForTree = 0x1p30;

/// Among columns of two or three rows, a wide gap comes of odd sets, which HiGHS's cuts close and
/// our search does not. With larger ones, or with a narrow gap, the search is many times faster.
/// And from 40 rows up, no machine holds the DP, so nothing else would take over from it.
inline bool may_favour_mip(int rows, std::size_t columns, std::size_t members) {
  return rows >= 40 && members <= 3 * columns;
}

/// Reading one value in a run.
inline Work value_cost(const Source& source, Device device) {
  constexpr double kUpload = 3e-10;
  constexpr double kGpuLead = 250;  // over one core, both in reading memory and in computing
  if (device == Device::cpu) return {.parallel = source.seconds_per_value()};
  if (source.home() == Home::host) return {kUpload, source.seconds_per_value()};
  return {source.seconds_per_value() / kGpuLead};
}

inline PassCosts pass_costs(const Source& source, Device device) {
  constexpr double kOneByOne = 5;   // times a value in a run
  constexpr double kReread = 0.15;  // of the tiles, once there is a summary
  constexpr Work kGpuPass{0.004};
  const bool by_tiles = !Enumerable::of(source);
  const Work first = value_cost(source, device) *
                     (static_cast<double>(pass_length(source)) * (by_tiles ? 1 : kOneByOne));
  const bool uploads = device == Device::gpu && source.home() == Home::host;
  const Work later = first * (by_tiles && !uploads ? kReread : 1);
  if (device == Device::gpu) return {first + kGpuPass, later + kGpuPass, {3e-8}};
  return {first, later, {2e-7, 2e-6}};
}

/// Convolutions of so many steps in all, whose tables hold so many scores.
inline Work convolution_cost(double steps, double scores, Device device) {
  if (device == Device::gpu) return {steps / 2.8e13};
  return {.parallel = steps / 4.8e10 + scores * 1e-9};
}

inline Work convolution_cost(const DpDemand& demand, Device device) {
  return convolution_cost(demand.steps, demand.scores, device);
}

/// The DP after its first pass. It reads the values about twice more.
inline Work dp_cost(const Source& source, const DpJob& job, Device device) {
  const double values = std::ldexp(2.0, job.agents);
  return value_cost(source, device) * values + convolution_cost(job.steps(), values, device);
}

/// One period of a seller's recursion.
inline Work sweep_cost(double states, double events, Device device) {
  if (device == Device::gpu) return {5e-5 + states * (8 + events) * 1e-12};
  return {.parallel = states * (4 + events) * 2e-10};
}

}  // namespace coalix::detail
