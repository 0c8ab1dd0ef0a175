// A table that the user keeps in GPU memory.
#include <fmt/format.h>

#include <coalix/error.hpp>
#include <type_traits>

#include "device/cuda/gpu.hpp"
#include "device/cuda/grid.cuh"

namespace coalix::detail {
namespace {

template <class T>
struct TableLookUp {
  const T* table;
  double sign;

  __device__ double operator()(Mask coalition) const {
    return sign * static_cast<double>(table[coalition]);
  }
};

template <class T>
class GpuTable final : public Source {
 public:
  GpuTable(Table table, int device)
      : Source(table.agents),
        table_(static_cast<const T*>(table.data)),
        owner_(std::move(table.owner)),
        device_(device) {}

  [[nodiscard]] Home home() const override { return Home::gpu; }
  [[nodiscard]] std::optional<int> gpu() const override { return device_; }

  const double* read_on_gpu(Cube cube, Sense sense, double* scratch,
                            GpuStream stream) const override {
    if constexpr (std::is_same_v<T, double>) {
      if (sense == Sense::maximize && cube.is_run()) return table_ + cube.fixed;
    }
    tabulate(cube, TableLookUp<T>{table_, sign_of(sense)}, scratch, stream);
    return scratch;
  }

  void gather_on_gpu(Runs coalitions, Sense sense, double* out, GpuStream stream) const override {
    tabulate(coalitions, TableLookUp<T>{table_, sign_of(sense)}, out, stream);
  }

 private:
  const T* table_;
  std::shared_ptr<const void> owner_;
  int device_;
};

bool is_on_gpu(const void* address, int device) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address));
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == device);
}

}  // namespace

void await_on_gpu(const void* data, std::size_t bytes, int device, GpuStream stream) {
  try {
    const CurrentGpu current(device);
    const char* first = static_cast<const char*>(data);
    if (bytes > 0 && !(is_on_gpu(first, device) && is_on_gpu(first + bytes - 1, device))) {
      throw InputError(
          fmt::format("the table is not all in the memory of GPU {}; for host memory use "
                      "from_table or from_host",
                      device));
    }
    check(cudaStreamSynchronize(stream));
  } catch (const NoGpu& reason) {
    throw InputError(fmt::format("cannot use a table on GPU {}: {}", device, reason.what()));
  }
}

std::shared_ptr<const Source> gpu_table_source(Table table, int device) {
  if (table.type.kind == NumberKind::floating) {
    if (table.type.bytes == 4) return std::make_shared<GpuTable<float>>(std::move(table), device);
    return std::make_shared<GpuTable<double>>(std::move(table), device);
  }
  if (table.type.bytes == 4) {
    return std::make_shared<GpuTable<std::int32_t>>(std::move(table), device);
  }
  return std::make_shared<GpuTable<std::int64_t>>(std::move(table), device);
}

}  // namespace coalix::detail
