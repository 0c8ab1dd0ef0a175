// How long each way to solve takes on a model machine: eight server cores with AVX-512, and an H100
// if there is any GPU. The figures are fitted to the benchmarks. They are not those of the machine
// at hand or of the number of threads, because the way decides which of two equal partitions is
// returned.
#pragma once

#include <coalix/solve.hpp>

#include "dp/job.hpp"
#include "pricing/pricer.hpp"
#include "pricing/roster.hpp"

namespace coalix::detail {

constexpr double kModelCores = 8;
constexpr double kGpuStartSeconds = 0.3;

/// The least in which pruning proves anything.
constexpr double kLeastPruningSeconds = 0.01;

/// What `auto` may lose by trying to prune, as a share of the DP's time.
constexpr double kPruningShare = 0.17;

/// Reading one value, on average, with the whole device.
inline double seconds_per_value(const Source& source, Device device) {
  constexpr double kUpload = 3e-10;
  constexpr double kGpuLead = 500;  // over one core, both in reading memory and in computing
  const double on_cpu = source.seconds_per_value() / kModelCores;
  if (device == Device::cpu) return on_cpu;
  return source.home() == Home::host ? on_cpu + kUpload : 2 * source.seconds_per_value() / kGpuLead;
}

inline PassCosts pass_costs(const Source& source, Device device) {
  constexpr double kOneByOne = 5;   // times a value in a run
  constexpr double kReread = 0.15;  // of the tiles, once the CPU has a summary
  const bool by_tiles = !Roster::of(source);
  const double first = static_cast<double>(pass_length(source)) *
                       seconds_per_value(source, device) * (by_tiles ? 1 : kOneByOne);
  if (device == Device::gpu) return {first, first, 3e-8};
  return {first, by_tiles ? kReread * first : first, 4e-7};
}

/// The DP after its first pass. It reads the values about twice more.
inline double dp_seconds(const Source& source, const DpJob& job, Device device) {
  const double values = std::ldexp(2.0, job.agents);
  const double reading = values * seconds_per_value(source, device);
  if (device == Device::gpu) return reading + job.steps() / 1.58e13;
  return reading + (job.steps() / 2.3e10 + values * 2e-9) / kModelCores;
}

}  // namespace coalix::detail
