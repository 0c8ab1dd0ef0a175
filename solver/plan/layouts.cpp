#include "plan/layouts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <coalix/error.hpp>
#include <vector>

#include "base/text.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "dp/dp.hpp"

namespace coalix {
namespace detail {
std::optional<std::string> why_not_on(const LayoutCode& layout, Device device) {
  if (device == Device::cpu && !layout.runs_on_cpu()) {
    return fmt::format("the layout {} needs a GPU; on the CPU use natural, cardinality or tiled",
                       layout.name);
  }
  if (device == Device::gpu && !layout.runs_on_gpu()) {
    return fmt::format(
        "the layout {} was not compiled by nvcc, so it has no GPU kernels; call make_runner "
        "in a .cu file, or use tiled",
        layout.name);
  }
  return std::nullopt;
}

void require_kernels(const LayoutCode* layout, Device device) {
  if (layout == nullptr) return;
  if (const auto reason = why_not_on(*layout, device)) throw InputError(*reason);
}

std::optional<std::string> why_no_room(const Backend& backend, const DpJob& job, Ranks& ranks) {
  std::optional<std::string> shortage = dp_shortage(backend, job, ranks);
  if (!job.by_levels()) return shortage;
  const int fitting = static_cast<int>(std::bit_width(backend.most_entries(job.layout->load))) - 1;
  if (const int most = std::min(fitting, kMaxLayoutAgents); job.agents > most) {
    return fmt::format("the layout {} can hold {} agents in {}, not {}; tiled has no such limit",
                       job.layout->name, most, backend.memory_name(), job.agents);
  }
  if (shortage) *shortage += "; the layout tiled needs a sixth of that";
  return shortage;
}

std::string_view without_gpu(const LayoutCode* layout) {
  return layout == nullptr || layout->runs_on_cpu()
             ? "choose the device cpu or auto"
             : "on the CPU use the layout natural, cardinality or tiled";
}

std::optional<std::string> why_no_room(const Source& source, const DpJob& job, Device device) {
  const auto backend = device == Device::gpu ? gpu_backend(source, Sense::maximize, 1)
                                             : cpu_backend(source, Sense::maximize, 1);
  return why_no_room(*backend, job, Ranks::alone());
}

void check_layout(const DpJob& job, Device device, Context& context) {
  const auto is_this = [&](const LayoutRunner& builtin) {
    return code_of(builtin).index == job.layout->index;
  };
  if (!job.by_levels() || std::ranges::any_of(builtin_layouts(), is_this)) return;
  const std::shared_ptr<const void> layout = job.layout->make(job.agents);
  const auto index_of = [&](Mask set) {
    return job.layout->index(layout.get(), static_cast<std::uint32_t>(set));
  };
  const auto fail = [&](Mask set, std::string_view problem) {
    throw InputError(fmt::format("with {}, the layout {} gives the mask {} the index {}, {}",
                                 format_count(job.agents, "agent"), job.layout->name, set,
                                 index_of(set), problem));
  };

  std::vector<bool> taken(bit(job.agents));
  for (Mask set = 0; set < taken.size(); ++set) {
    const std::uint32_t index = index_of(set);
    if (index >= taken.size()) fail(set, "which is beyond the table");
    if (taken[index]) fail(set, "which is another mask's");
    taken[index] = true;
    if (index % bit(20) == bit(20) - 1) context.poll();
  }
  if (device != Device::gpu) return;
  // Given a call to a host function, nvcc warns and leaves it out.
  for (Mask set = 0; const std::uint32_t index : indices_on_gpu(*job.layout, job.agents)) {
    if (index != index_of(set)) {
      fail(set, fmt::format("but {} on the GPU; does it call a function that is only for the host?",
                            index));
    }
    ++set;
  }
}

}  // namespace detail

LayoutRunner builtin_layout(std::string_view name) {
  std::vector<std::string_view> names;
  for (const LayoutRunner& layout : builtin_layouts()) {
    if (layout.name() == name) return layout;
    names.push_back(layout.name());
  }
  throw InputError(fmt::format("there is no layout {}; choose one of {}", detail::quote(name),
                               fmt::join(names, ", ")));
}

}  // namespace coalix
