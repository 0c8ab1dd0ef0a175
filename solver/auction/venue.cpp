#include "auction/venue.hpp"

#include <fmt/format.h>

#include <new>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/choose.hpp"
#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// Asking whether there is room for less would take longer than using it.
constexpr double kFewBytes = 0x1p22;

/// Pricing makes about so many passes over each table.
constexpr double kPasses = 8;

double bytes_of(const DpDemand& demand) { return demand.scores * sizeof(std::int32_t); }

}  // namespace

void require_room(const Backend& backend, const DpDemand& demand, std::size_t bytes,
                  std::string_view purpose) {
  const double needed = demand.scores * static_cast<double>(bytes);
  if (needed < kFewBytes || needed <= backend.free_bytes()) return;
  throw OutOfMemory(fmt::format("{} needs {} for {} goods, but {} has {} free", purpose,
                                format_bytes(needed), demand.bits, backend.memory_name(),
                                format_bytes(backend.free_bytes())));
}

void refuse_forced(std::string_view shortage) {
  throw OutOfMemory(fmt::format("{}; the method and device auto can go on", shortage));
}

Venue::Venue(const AuctionOptions& options, Context& context, AuctionResult& record)
    : options_(options),
      context_(context),
      record_(record),
      threads_(choose_threads(options.threads)),
      cores_(machine_cores()) {}

bool Venue::gpu_pays(double cpu_seconds, double gpu_seconds) {
  if (options_.device == Device::cpu || cpu_seconds <= gpu_seconds + kGpuStartSeconds) return false;
  try {
    if (!free_gpu_bytes_) free_gpu_bytes_ = gpu_info().free_bytes;
  } catch (const NoGpu&) {
    free_gpu_bytes_ = 0;
  } catch (const std::bad_alloc&) {
    free_gpu_bytes_ = 0;
  }
  return free_gpu_bytes_ > 0;
}

Device Venue::dp_device(const DpDemand& demand, Home home) {
  const auto time = [&](Device device) {
    return seconds(convolution_cost(demand.steps, demand.scores, device));
  };
  const bool on_gpu = needs_gpu(home) || (gpu_pays(time(Device::cpu), time(Device::gpu)) &&
                                          bytes_of(demand) < free_gpu_bytes_);
  return on_gpu ? Device::gpu : Device::cpu;
}

double Venue::dp_seconds(const DpDemand& demand, Home home) {
  const Device device = dp_device(demand, home);
  const double bytes = bytes_of(demand);
  const bool fits = bytes < kFewBytes ||
                    bytes <= (device == Device::cpu ? free_host_bytes() : gpu_info().free_bytes);
  return fits ? seconds(convolution_cost(demand.steps, demand.scores, device)) : kInfinity;
}

std::unique_ptr<Backend> Venue::open_for_dp(const Source& source, const DpDemand& demand) {
  const Device device = dp_device(demand, source.home());
  std::unique_ptr<Backend> backend = open(source, device);
  require_room(*backend, demand, sizeof(std::int32_t), "the dynamic program");
  note(Method::dp, device);
  return backend;
}

Device Venue::pricing_device(const Source& table, int count) {
  const auto time = [&](Device device) {
    return seconds(pass_costs(table, device).first * (kPasses * count));
  };
  const bool on_gpu = needs_gpu(table.home()) || gpu_pays(time(Device::cpu), time(Device::gpu));
  return on_gpu ? Device::gpu : Device::cpu;
}

std::unique_ptr<Backend> Venue::open(const Source& source, Device device) const {
  return device == Device::gpu ? gpu_backend(source, Sense::maximize, threads_)
                               : cpu_backend(source, Sense::maximize, threads_);
}

/// Trying every allocation of a few bids counts as whichever method was allowed.
void Venue::close_record() {
  if (record_.method == Method::automatic) {
    note(options_.method == Method::dp ? Method::dp : Method::prune, Device::cpu);
  }
  recording_ = false;
}

/// The last part has the last word, unless HiGHS was used.
void Venue::note(Method method, Device device) {
  if (!recording_ || record_.method == Method::mip) return;
  record_.method = method;
  record_.device = device;
}

}  // namespace coalix::detail
