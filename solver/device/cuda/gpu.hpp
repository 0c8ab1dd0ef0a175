// The GPU as the rest of the library sees it. A build without CUDA has all of this too.
#pragma once

#include <coalix/game.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/backend.hpp"
#include "device/chain/chains.hpp"
#include "device/stock/sweeper.hpp"
#include "device/subset_sums.hpp"
#include "device/tree/expander.hpp"
#include "model/source.hpp"
#include "model/table.hpp"

namespace coalix::detail {

struct GpuInfo {
  std::string name;
  int architecture = 0;  ///< 90 for sm_90

  double free_bytes = 0;
  int index = 0;

  /// The shared memory of one multiprocessor, and the L2 cache.
  double shared_bytes = 0;
  double l2_bytes = 0;
  int driver = 0;  ///< 13020 if it supports CUDA 13.2
  /// No other GPU on any machine has it.
  std::uint64_t id = 0;
};

/// Where nothing else says which GPU to use, the process takes this one, counting round.
void prefer_gpu(int index);

/// Describes the calling thread's current CUDA device. Throws NoGpu.
GpuInfo gpu_info();

/// That GPU, if there is an index, is this thread's current one for as long as the result lives.
/// Throws NoGpu.
[[nodiscard]] std::shared_ptr<const void> stay_on_gpu(std::optional<int> index);

/// Works on the GPU that holds the source, or else on the current one. `threads` CPU threads feed
/// it a source that lives on the host. The source must outlive the backend. Throws NoGpu.
std::unique_ptr<Backend> gpu_backend(const Source& source, Sense sense, int threads);

/// On the current GPU, with scratch of so many bytes at most, or for one block. Throws NoGpu.
std::unique_ptr<Expander> gpu_expander(const AnyTree& tree, double scratch_bytes);

/// The same for evolution's searches. It copies the graph.
std::unique_ptr<Chains> gpu_chains(const ChainGraph& graph, double scratch_bytes);

/// On the current GPU. Throws NoGpu.
std::unique_ptr<Sweeper> gpu_sweeper(const StockStates& states);

/// For a source that a GPU can read, and one member or more. Throws NoGpu and Stopped.
SubsetSums sum_subsets_on_gpu(const Source& source, Mask members, Sense sense, Context& context);

/// The index of each mask, as the layout's kernels compute it on the current GPU.
std::vector<std::uint32_t> indices_on_gpu(const LayoutCode& code, int agents);

/// Copies the coalitions' values to `out`, forbidding those that break the rules. The arrays are in
/// GPU memory, and may be the same.
void enforce_on_gpu(const Rules& rules, Cube coalitions, const double* values, double* out,
                    GpuStream stream);
void enforce_on_gpu(const Rules& rules, Runs coalitions, const double* values, double* out,
                    GpuStream stream);

/// Waits for `stream`. Throws InputError unless these bytes are in that GPU's memory.
void await_on_gpu(const void* data, std::size_t bytes, int device, GpuStream stream);

/// Views a table that is in a GPU's memory, in binary order.
std::shared_ptr<const Source> gpu_table_source(Table table, int device);

}  // namespace coalix::detail
