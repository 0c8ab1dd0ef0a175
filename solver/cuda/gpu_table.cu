// A table that the user keeps in GPU memory.
#include <fmt/format.h>

#include <coalix/error.hpp>
#include <type_traits>

#include "cuda/gpu.hpp"
#include "cuda/grid.cuh"

namespace coalix::detail {
namespace {

template <class T>
struct LookUp {
  const T* table;
  double sign;

  __device__ double operator()(Mask coalition) const {
    return sign * static_cast<double>(table[coalition]);
  }
};

template <class T>
class GpuTable final : public Source {
 public:
  GpuTable(const void* table, int agents, int device)
      : Source(agents), table_(static_cast<const T*>(table)), device_(device) {}

  [[nodiscard]] Home home() const override { return Home::gpu; }
  [[nodiscard]] std::optional<int> gpu() const override { return device_; }

  const double* read_on_gpu(Cube cube, Sense sense, double* scratch,
                            GpuStream stream) const override {
    if constexpr (std::is_same_v<T, double>) {
      if (sense == Sense::maximize && cube.is_run()) return table_ + cube.fixed;
    }
    tabulate(cube, LookUp<T>{table_, sign_of(sense)}, scratch, stream);
    return scratch;
  }

  void gather_on_gpu(std::span<const Mask> coalitions, Sense sense, double* out,
                     GpuStream stream) const override {
    tabulate(coalitions, LookUp<T>{table_, sign_of(sense)}, out, stream);
  }

 private:
  const T* table_;
  int device_;
};

bool is_on_gpu(const void* address, int device) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address));
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == device);
}

}  // namespace

std::shared_ptr<const Source> gpu_table_source(const void* table, NumberType type, int agents,
                                               int device, GpuStream stream) {
  try {
    const CurrentGpu current(device);
    const void* last = static_cast<const char*>(table) + first_agents(agents) * type.bytes;
    if (!is_on_gpu(table, device) || !is_on_gpu(last, device)) {
      throw InputError(fmt::format(
          "the table is not all in the memory of GPU {}; for host memory use from_table", device));
    }
    check(cudaStreamSynchronize(stream));
  } catch (const NoGpu& reason) {
    throw InputError(fmt::format("cannot use a table on GPU {}: {}", device, reason.what()));
  }
  if (type.kind == NumberKind::floating) {
    if (type.bytes == 4) return std::make_shared<GpuTable<float>>(table, agents, device);
    return std::make_shared<GpuTable<double>>(table, agents, device);
  }
  if (type.bytes == 4) return std::make_shared<GpuTable<std::int32_t>>(table, agents, device);
  return std::make_shared<GpuTable<std::int64_t>>(table, agents, device);
}

}  // namespace coalix::detail
