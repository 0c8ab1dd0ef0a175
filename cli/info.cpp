#include <fmt/format.h>
#include <fmt/ranges.h>

#include <coalix/coalix.hpp>

#include "commands.hpp"
#include "cpu/cpu.hpp"
#include "cpu/memory.hpp"
#include "cuda/gpu.hpp"
#include "dp/job.hpp"
#include "generators/auctions.hpp"
#include "io/json.hpp"
#include "model/text.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

int largest_game(double free_bytes) {
  int agents = 0;
  while (agents < kMaxAgents && DpJob{agents + 1}.bytes<std::int32_t>() <= free_bytes) ++agents;
  return agents;
}

void add_memory(Json& device, double free_bytes) {
  device["free_bytes"] = static_cast<std::uint64_t>(free_bytes);
  device["largest_n"] = largest_game(free_bytes);
}

Json describe_cpu() {
  const VectorUnit unit = vector_unit();
  Json cpu{{"threads", default_threads()}, {"vectors", unit.name}, {"vector_bits", unit.bits}};
  add_memory(cpu, free_host_bytes());
  return cpu;
}

Json describe_gpu() try {
  const GpuInfo info = gpu_info();
  Json gpu{{"available", true},
           {"name", info.name},
           {"architecture", fmt::format("sm_{}", info.architecture)}};
  add_memory(gpu, info.free_bytes);
  return gpu;
} catch (const NoGpu& reason) {
  return {{"available", false}, {"message", reason.what()}};
}

std::string as_text(const Json& info) {
  const auto text = [](const Json& json) { return json.get<std::string>(); };
  const auto list = [](const Json& json) {
    return fmt::format("{}", fmt::join(json.get<std::vector<std::string>>(), ", "));
  };
  const auto memory = [](const Json& device) {
    return fmt::format("{} free, largest n {}", format_bytes(device["free_bytes"]),
                       device["largest_n"].get<int>());
  };
  const Json& cpu = info["cpu"];
  const Json& gpu = info["gpu"];
  return fmt::format(
      "version     {}\n"
      "CPU         {}, {} ({}-bit vectors), {}\n"
      "GPU         {}\n"
      "layouts     {}\n"
      "generators  {}\n"
      "auctions    {}\n",
      text(info["version"]), format_count(cpu["threads"], "thread"), text(cpu["vectors"]),
      cpu["vector_bits"].get<int>(), memory(cpu),
      gpu["available"]
          ? fmt::format("{} ({}), {}", text(gpu["name"]), text(gpu["architecture"]), memory(gpu))
          : "none: " + text(gpu["message"]),
      list(info["layouts"]), list(info["generators"]), list(info["auction_generators"]));
}

}  // namespace

int run(const InfoCommand& command) {
  Json layouts;
  for (const LayoutRunner& layout : builtin_layouts()) layouts.push_back(layout.name());
  const Json info{{"version", version()},
                  {"cpu", describe_cpu()},
                  {"gpu", describe_gpu()},
                  {"layouts", layouts},
                  {"generators", generator_names()},
                  {"auction_generators", kAuctionGenerators}};
  print(command.json ? json_line(info) : as_text(info));
  return 0;
}

}  // namespace coalix::cli
