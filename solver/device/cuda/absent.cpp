// Stands in for the rest of this folder in a build without CUDA.
#include <coalix/error.hpp>

#include "device/cuda/gpu.hpp"

namespace coalix::detail {
namespace {

constexpr const char* kReason = "this build of Coalix was made without CUDA";

}  // namespace

void prefer_gpu(int /*index*/) {}

GpuInfo gpu_info() { throw NoGpu(kReason); }

std::shared_ptr<const void> stay_on_gpu(std::optional<int> /*index*/) { return nullptr; }

std::unique_ptr<Backend> gpu_backend(const Source& /*source*/, Sense /*sense*/, int /*threads*/) {
  throw NoGpu(kReason);
}

std::unique_ptr<Expander> gpu_expander(const AnyTree& /*tree*/, double /*scratch_bytes*/) {
  throw NoGpu(kReason);
}

std::unique_ptr<Chains> gpu_chains(const ChainGraph& /*graph*/, double /*scratch_bytes*/) {
  throw NoGpu(kReason);
}

std::unique_ptr<Sweeper> gpu_sweeper(const StockStates& /*states*/) { throw NoGpu(kReason); }

SubsetSums sum_subsets_on_gpu(const Source& /*source*/, Mask /*members*/, Sense /*sense*/,
                              Context& /*context*/) {
  throw NoGpu(kReason);
}

std::vector<std::uint32_t> indices_on_gpu(const LayoutCode& /*code*/, int /*agents*/) {
  throw NoGpu(kReason);
}

void enforce_on_gpu(const Rules& /*rules*/, Cube /*coalitions*/, const double* /*values*/,
                    double* /*out*/, GpuStream /*stream*/) {
  throw NoGpu(kReason);
}

void enforce_on_gpu(const Rules& /*rules*/, Runs /*coalitions*/, const double* /*values*/,
                    double* /*out*/, GpuStream /*stream*/) {
  throw NoGpu(kReason);
}

void await_on_gpu(const void* /*data*/, std::size_t /*bytes*/, int /*device*/,
                  GpuStream /*stream*/) {
  throw InputError(std::string("cannot use a table on a GPU: ") + kReason);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it
std::shared_ptr<const Source> gpu_table_source(Table /*table*/, int /*device*/) {
  throw NoGpu(kReason);
}

}  // namespace coalix::detail
