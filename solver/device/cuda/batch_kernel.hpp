#pragma once

#include <cstddef>

#include "device/batch/team.hpp"
#include "device/cuda/runtime.hpp"

namespace coalix::detail {

/// Some games and the room for their answers, all in GPU memory.
struct GpuGames {
  const void* tables;
  NumberType type;
  std::size_t count;
  Sense sense;
  Answers answers;
};

/// Solves games of one size on the current GPU.
class BatchKernel {
 public:
  /// No launch will have more than `most_games`.
  BatchKernel(int agents, std::size_t most_games, const Stream& stream);

  /// Waits for the answers. Returns the first game that is faulty, if one is.
  std::optional<std::size_t> solve(const GpuGames& games);

 private:
  const Stream& stream_;
  TeamShape shape_;
  std::size_t blocks_ = 0;
  std::size_t shared_bytes_ = 0;
  Buffer<RowShare> shares_{nullptr, nullptr};
  /// For games that do not fit in shared memory.
  Buffer<double> workspace_{nullptr, nullptr};
  Buffer<unsigned> faulty_ = allocate_gpu<unsigned>(1);
};

}  // namespace coalix::detail
