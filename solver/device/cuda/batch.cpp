// A batch on the GPU: cuts it into launches, and moves what is in host memory.
#include "device/cuda/batch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "device/batch/end_to_end.hpp"
#include "device/cuda/batch_kernel.hpp"
#include "device/cuda/feed.hpp"

namespace coalix::detail {
namespace {

/// In one launch: some 20 ms on an H100, and far below a desktop's watchdog on any GPU.
constexpr double kStepsPerMultiprocessor = 4e8;

/// Also in one launch, which bounds the room for answers on their way to the host.
constexpr double kMostGames = 0x1p23;

/// A Feed's chunks are a sixteenth of its source, and a small batch should be one chunk.
constexpr int kSpareBits = 4;

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address));
  return attributes;
}

/// One of the arrays of answers. Kernels write to it in place if it is on the games' GPU.
template <class T>
class Outlet {
 public:
  /// It has `width` entries for each game.
  Outlet(const BatchJob& job, T* array, std::size_t width, std::size_t most_games)
      : array_(array), width_(width) {
    if (width == 0) return;
    const cudaPointerAttributes where = attributes_of(array);
    if (where.type == cudaMemoryTypeDevice && where.device == job.games.gpu) return;
    staged_ = allocate_gpu<T>(most_games * width);
  }

  /// Where the launch that starts with this game writes.
  [[nodiscard]] T* room(std::size_t first) const {
    return staged_ ? staged_.get() : array_ + first * width_;
  }

  void deliver(std::size_t first, std::size_t count, const Stream& stream) const {
    if (!staged_) return;
    check(cudaMemcpyAsync(array_ + first * width_, staged_.get(), count * width_ * sizeof(T),
                          cudaMemcpyDefault, stream.get()));
    stream.wait();
  }

 private:
  T* array_;
  std::size_t width_;
  Buffer<T> staged_{nullptr, nullptr};
};

}  // namespace

void solve_batch_on_gpu(const BatchJob& job, Context& context, BatchResult& record) {
  const TableStack& games = job.games;
  const int agents = job.agents();
  const CurrentGpu current(games.gpu);
  if (games.count == 0) return;
  const Stream stream;

  const double steps = kStepsPerMultiprocessor * gpu_attribute(cudaDevAttrMultiProcessorCount);
  auto most =
      std::min(games.count, static_cast<std::size_t>(std::min(steps / job.steps(), kMostGames)));
  const auto on_host = games.gpu ? nullptr : end_to_end(games, kSpareBits);
  std::optional<Feed> feed;
  if (on_host) {
    feed.emplace(*on_host, Sense::maximize, job.threads, stream);
    most = std::min(std::bit_floor(most), bit(feed->chunk_bits() - agents));
  }
  BatchKernel kernel(agents, most, stream);
  const Outlet values(job, job.answers.values, 1, most);
  const Outlet labels(job, job.answers.labels, agents, most);

  for (std::size_t count = 0; record.finished < games.count; record.finished += count) {
    context.advance(job.steps() * static_cast<double>(count));
    const std::size_t first = record.finished;
    count = std::min(most, games.count - first);
    GpuGames launch{nullptr, {}, count, job.sense, {values.room(first), labels.room(first)}};
    if (feed) {
      launch.count = count = std::bit_floor(count);  // to make a cube
      launch.tables = feed->read({first << agents, (count << agents) - 1});
      record.seconds.upload = feed->upload_seconds();
    } else {
      launch.tables = games.from(first, count).first.data;
      launch.type = games.first.type;
    }
    if (const auto faulty = kernel.solve(launch)) throw FaultyGame(first + *faulty);
    values.deliver(first, count, stream);
    labels.deliver(first, count, stream);
  }
}

void copy_anywhere(int device, void* to, const void* from, std::size_t bytes) {
  const CurrentGpu current(device);
  Stream().copy(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
}

void set_anywhere(int device, void* to, int byte, std::size_t bytes) {
  const CurrentGpu current(device);
  if (attributes_of(to).type != cudaMemoryTypeDevice) {
    std::memset(to, byte, bytes);
    return;
  }
  const Stream stream;
  check(cudaMemsetAsync(to, byte, bytes, stream.get()));
  stream.wait();
}

}  // namespace coalix::detail
