// How long each way to solve takes, fitted to the benchmarks: on server cores with AVX-512, and on
// an H100 for any GPU.
#pragma once

#include <coalix/solve.hpp>

#include "dp/job.hpp"
#include "pricing/pricer.hpp"
#include "pricing/roster.hpp"

namespace coalix::detail {

constexpr double kGpuStartSeconds = 0.3;

/// The least in which pruning proves anything.
constexpr double kLeastPruningSeconds = 0.01;

/// What `auto` may lose by trying to prune, as a share of the DP's time.
constexpr double kPruningShare = 0.17;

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
  constexpr double kReread = 0.15;  // of the tiles, once the CPU has a summary
  constexpr Work kGpuPass{0.004};
  const bool by_tiles = !Roster::of(source);
  const Work first = value_cost(source, device) *
                     (static_cast<double>(pass_length(source)) * (by_tiles ? 1 : kOneByOne));
  if (device == Device::gpu) return {first + kGpuPass, first + kGpuPass, {3e-8}};
  return {first, first * (by_tiles ? kReread : 1), {2e-7, 2e-6}};
}

/// The DP after its first pass. It reads the values about twice more.
inline Work dp_cost(const Source& source, const DpJob& job, Device device) {
  const double values = std::ldexp(2.0, job.agents);
  const Work reading = value_cost(source, device) * values;
  if (device == Device::gpu) return reading + Work{job.steps() / 1.58e13};
  return reading + Work{.parallel = job.steps() / 2.6e10 + values * 2e-9};
}

}  // namespace coalix::detail
