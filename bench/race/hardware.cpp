#include "race/hardware.hpp"

#include <fmt/format.h>
#include <hwy/timer.h>

#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <cstdint>
#include <fstream>

#include "base/text.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "race/ceiling.hpp"

namespace coalix::detail {
namespace {

/// Such as 580.65.06, which is the first word of the module's banner that starts with a digit.
std::string driver_release() {
  std::ifstream banner("/proc/driver/nvidia/version");
  for (std::string word; banner >> word;) {
    if (word.front() >= '0' && word.front() <= '9') return word + " ";
  }
  return "";
}

/// Those that one core can use. sysconf would add up the L3s of all of an EPYC's chiplets.
auto data_caches() {
  decltype(BenchDevice::caches) caches;
  for (int index = 0;; ++index) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
    std::string type;
    std::string level;
    double kibibytes = 0;
    std::ifstream(folder + "type") >> type;
    std::ifstream(folder + "level") >> level;
    if (!(std::ifstream(folder + "size") >> kibibytes)) return caches;
    if (type != "Instruction") caches.push_back({"L" + level, 1024 * kibibytes});
  }
}

}  // namespace

BenchDevice describe_cpu(int threads) {
  BenchDevice cpu{Device::cpu,
                  fmt::format("{} with {}", format_count(threads, "thread"), vector_unit().name),
                  cpu_add_max_rate<std::int32_t>(threads), cpu_add_max_rate<std::int16_t>(threads)};
  if (std::array<char, 100> model{}; hwy::platform::GetCpuString(model.data())) {
    cpu.model = boost::trim_copy(std::string(model.data()));
  }
  cpu.caches = data_caches();
  return cpu;
}

BenchDevice describe_gpu() {
  const GpuInfo gpu = gpu_info();
  // CUDA tells only how much of the L1 can be shared memory, which is nearly all.
  return {
      Device::gpu,
      gpu.name,
      gpu_add_max_rate<std::int32_t>(),
      gpu_add_max_rate<std::int16_t>(),
      fmt::format("{} (sm_{})", gpu.name, gpu.architecture),
      fmt::format("{}for CUDA {}.{}", driver_release(), gpu.driver / 1000, gpu.driver % 1000 / 10),
      {{"L1", gpu.shared_bytes}, {"L2", gpu.l2_bytes}}};
}

std::string describe_compilers() { return COALIX_COMPILERS; }

}  // namespace coalix::detail
