// The level-by-level DP on the GPU, for any layout.
#pragma once

#include <cuda_runtime.h>

#include <coalix/layouts/atomic_max.cuh>
#include <coalix/layouts/gpu_jobs.hpp>
#include <coalix/layouts/layout.hpp>
#include <type_traits>

namespace coalix::detail {

template <Load How, class Score>
__device__ Score load_entry(const GpuLevel<Score>& job, std::uint32_t index) {
  if constexpr (How == Load::plain) {
    return job.table[index];
  } else if constexpr (How == Load::readonly) {
    return __ldg(job.table + index);
  } else if constexpr (std::is_same_v<Score, double>) {
    const auto halves = tex1Dfetch<int2>(job.texture, static_cast<int>(index));
    return __hiloint2double(halves.y, halves.x);
  } else {
    return tex1Dfetch<int>(job.texture, static_cast<int>(index));
  }
}

/// Finds this thread's share, tries its splittings, combines the warp's if they are of one set,
/// and raises the set's entry.
template <Layout L, class Score>
__global__ void level_kernel(const L* __restrict__ layout, const GpuLevel<Score> job) {
  const std::uint32_t unit = job.unit_is_block ? blockIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint32_t lane = job.unit_is_block ? threadIdx.x : 0;
  if (unit >= job.units) return;
  const std::uint32_t position = job.first_set + unit;
  const Share share = job.level.share(job.sets[position % job.set_count],
                                      job.first_piece + position / job.set_count, lane);

  Score best = job.worst;
  if (lane >> job.level.lane_bits == 0) {
    const auto entry = [&](std::uint32_t set) {
      return load_entry<kLoadOf<L>>(job, layout->index(set));
    };
    best = best_splitting(share, entry, best);
  }

  if (job.unit_is_block) {
    for (int distance = 16; distance > 0; distance /= 2) {
      const Score other = __shfl_down_sync(~0U, best, distance);
      best = other > best ? other : best;
    }
  }
  if (lane % 32 == 0) atomic_max(job.table + layout->index(share.set), best);
}

template <Layout L, class Score>
__global__ void permute_kernel(const L* __restrict__ layout, const GpuPermutation<Score> job) {
  const std::uint64_t set = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (set >= job.count) return;
  Score& entry = job.table[layout->index(static_cast<std::uint32_t>(set))];
  if (job.back) {
    job.natural[set] = entry;
  } else {
    entry = job.natural[set];
  }
}

template <Layout L, class Score>
int relax_on_gpu(const GpuLevel<Score>& job) {
  const auto size = static_cast<std::uint32_t>(job.block_size);
  const std::uint32_t blocks = job.unit_is_block ? job.units : (job.units + size - 1) / size;
  level_kernel<<<blocks, size, 0, static_cast<cudaStream_t>(job.stream)>>>(
      static_cast<const L*>(job.layout), job);
  return cudaGetLastError();
}

template <Layout L, class Score>
int permute_on_gpu(const GpuPermutation<Score>& job) {
  constexpr unsigned kThreads = 256;
  const auto blocks = static_cast<unsigned>((job.count + kThreads - 1) / kThreads);
  permute_kernel<<<blocks, kThreads, 0, static_cast<cudaStream_t>(job.stream)>>>(
      static_cast<const L*>(job.layout), job);
  return cudaGetLastError();
}

}  // namespace coalix::detail
