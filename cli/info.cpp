#include <fmt/format.h>
#include <fmt/ranges.h>

#include <coalix/coalix.hpp>
#include <optional>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "device/dp_job.hpp"
#include "generators/auctions.hpp"
#include "io/json_writer.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

int largest_game(double free_bytes) {
  int agents = 0;
  while (agents < kMaxAgents && DpJob{agents + 1}.least_bytes() <= free_bytes) ++agents;
  return agents;
}

struct Machine {
  Machine() {
    for (const LayoutRunner& layout : builtin_layouts()) layouts.emplace_back(layout.name());
    try {
      gpu = gpu_info();
    } catch (const NoGpu& reason) {
      why_no_gpu = reason.what();
    }
  }

  int threads = default_threads();
  VectorUnit vectors = vector_unit();
  double free_bytes = free_host_bytes();
  std::optional<GpuInfo> gpu;
  std::string why_no_gpu;
  std::vector<std::string> layouts;
};

std::string as_text(const Machine& machine) {
  const auto memory = [](double free_bytes) {
    return fmt::format("{} free, largest n {}", format_bytes(free_bytes), largest_game(free_bytes));
  };
  const std::optional<GpuInfo>& gpu = machine.gpu;
  return fmt::format(
      "version     {}\n"
      "CPU         {}, {} ({}-bit vectors), {}\n"
      "GPU         {}\n"
      "layouts     {}\n"
      "generators  {}\n"
      "auctions    {}\n",
      version(), format_count(machine.threads, "thread"), machine.vectors.name,
      machine.vectors.bits, memory(machine.free_bytes),
      gpu ? fmt::format("{} (sm_{}), {}", gpu->name, gpu->architecture, memory(gpu->free_bytes))
          : "none: " + machine.why_no_gpu,
      fmt::join(machine.layouts, ", "), fmt::join(generator_names(), ", "),
      fmt::join(kAuctionGenerators, ", "));
}

std::string as_json(const Machine& machine) {
  JsonWriter json;
  const auto add_memory = [&](double free_bytes) {
    json.field("free_bytes", free_bytes);
    json.field("largest_n", largest_game(free_bytes));
  };
  const auto add_cpu = [&] {
    json.field("threads", machine.threads);
    json.field("vectors", machine.vectors.name);
    json.field("vector_bits", machine.vectors.bits);
    add_memory(machine.free_bytes);
  };
  const auto add_gpu = [&] {
    json.field("available", machine.gpu.has_value());
    if (!machine.gpu) {
      json.field("message", machine.why_no_gpu);
      return;
    }
    json.field("name", machine.gpu->name);
    json.field("architecture", fmt::format("sm_{}", machine.gpu->architecture));
    add_memory(machine.gpu->free_bytes);
  };
  json.line([&] {
    json.field("version", version());
    json.field("cpu", [&] { json.object(add_cpu); });
    json.field("gpu", [&] { json.object(add_gpu); });
    json.field("layouts", machine.layouts);
    json.field("generators", generator_names());
    json.field("auction_generators", kAuctionGenerators);
  });
  return json.take();
}

}  // namespace

int run(const InfoCommand& command, Notes& /*notes*/) {
  const Machine machine;
  print(command.json ? as_json(machine) : as_text(machine));
  return 0;
}

}  // namespace coalix::cli
