// The level-by-level DP on the GPU: owns the table, lists each level's sets, and cuts launches.
#include <algorithm>
#include <coalix/layouts/gpu_jobs.hpp>
#include <optional>
#include <type_traits>

#include "device/cuda/gpu.hpp"
#include "device/cuda/grid.cuh"
#include "device/cuda/level_plan.hpp"
#include "device/cuda/levels.hpp"
#include "device/scoring.hpp"

namespace coalix::detail {
namespace {

/// Splittings in one launch: 10 to 30 ms on an H100.
constexpr int kBatchBits = 33;

/// A texture has no doubles, so it reads them as two integers.
template <class Score>
cudaChannelFormatDesc channel_of() {
  return cudaCreateChannelDesc<std::conditional_t<std::is_same_v<Score, double>, int2, int>>();
}

class Texture {
 public:
  template <class Score>
  Texture(Score* table, std::uint64_t count) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {table, channel_of<Score>(), count * sizeof(Score)};
    const cudaTextureDesc plain{};
    check(cudaCreateTextureObject(&texture_, &resource, &plain, nullptr));
  }
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture() { cudaDestroyTextureObject(texture_); }

  [[nodiscard]] cudaTextureObject_t get() const { return texture_; }

 private:
  cudaTextureObject_t texture_ = 0;
};

Buffer<std::byte> upload_layout(const LayoutCode& code, int agents, const Stream& stream) {
  Buffer<std::byte> copy = allocate_gpu<std::byte>(code.bytes);
  const std::shared_ptr<const void> layout = code.make(agents);
  check(
      cudaMemcpyAsync(copy.get(), layout.get(), code.bytes, cudaMemcpyHostToDevice, stream.get()));
  stream.wait();
  return copy;
}

__global__ void count_up_kernel(std::int32_t* out, std::uint64_t count) {
  for (std::uint64_t i = thread_index(); i < count; i += gridDim.x * blockDim.x) {
    out[i] = static_cast<std::int32_t>(i);
  }
}

__global__ void list_sets_kernel(std::uint32_t* sets, std::uint64_t count, int size, int agents) {
  for (std::uint64_t rank = thread_index(); rank < count; rank += gridDim.x * blockDim.x) {
    sets[rank] = static_cast<std::uint32_t>(unrank(rank, size, agents));
  }
}

/// `launch` has all that is the same for every level.
template <class Score>
void relax_level(GpuLevel<Score> launch, std::uint32_t* sets, int size, const DpJob& job,
                 const Stream& stream, Context& context) {
  const std::uint64_t count = binomial(job.agents, size);
  list_sets_kernel<<<scan_blocks(count), kScanThreads, 0, stream.get()>>>(sets, count, size,
                                                                          job.agents);
  check_launch();

  const Level level = gpu_level(size, job.agents, job.tuning);
  launch.level = level;
  launch.sets = sets;
  launch.set_count = static_cast<std::uint32_t>(count);
  if (launch.unit_is_block) launch.block_size = std::max(32, 1 << level.lane_bits);

  const int unit_bits = level.lane_bits + level.loop_bits;
  const std::uint64_t units = count << level.piece_bits;
  for (std::uint64_t begin = 0; begin < units; begin += launch.units) {
    launch.first_set = static_cast<std::uint32_t>(begin % count);
    launch.first_piece = static_cast<std::uint32_t>(begin / count);
    launch.units = static_cast<std::uint32_t>(std::min(units - begin, bit(kBatchBits - unit_bits)));
    check(static_cast<cudaError_t>(job.layout->of<Score>().relax_on_gpu(launch)));
    stream.wait();
    context.advance(DpJob::kStepsALevelSplitting * std::ldexp(launch.units, unit_bits));
  }
}

}  // namespace

template <class Score>
double split_by_levels_on_gpu(Score* natural, const DpJob& job, const Stream& stream,
                              Context& context) {
  const LayoutCode& code = *job.layout;
  const std::uint64_t count = bit(job.agents);
  const Buffer<Score> table = allocate_gpu<Score>(count);
  const Buffer<std::uint32_t> sets =
      allocate_gpu<std::uint32_t>(binomial(job.agents, job.agents / 2));
  const Buffer<std::byte> layout = upload_layout(code, job.agents, stream);
  std::optional<Texture> texture;
  if (code.load == Load::texture) texture.emplace(table.get(), count);

  const auto permute = [&](bool back) {
    check(static_cast<cudaError_t>(code.of<Score>().permute_on_gpu(
        {layout.get(), natural, table.get(), count, back, stream.get()})));
    stream.wait();
  };
  GpuLevel<Score> launch{};
  launch.layout = layout.get();
  launch.table = table.get();
  launch.texture = texture ? texture->get() : 0;
  launch.worst = kWorstScore<Score>;
  launch.unit_is_block = job.tuning.block_per_coalition;
  launch.block_size = job.tuning.block_size;
  launch.stream = stream.get();

  permute(false);
  const Stopwatch watch;
  for (int size = 2; size <= job.agents; ++size) {
    relax_level(launch, sets.get(), size, job, stream, context);
  }
  const double seconds = watch.seconds();
  permute(true);
  return seconds;
}

template double split_by_levels_on_gpu(std::int32_t*, const DpJob&, const Stream&, Context&);
template double split_by_levels_on_gpu(double*, const DpJob&, const Stream&, Context&);

std::vector<std::uint32_t> indices_on_gpu(const LayoutCode& code, int agents) {
  // A table whose entries are their own places, put in natural order, lists the places.
  const std::uint64_t count = bit(agents);
  const Stream stream;
  const Buffer<std::byte> layout = upload_layout(code, agents, stream);
  const Buffer<std::int32_t> table = allocate_gpu<std::int32_t>(count);
  const Buffer<std::int32_t> natural = allocate_gpu<std::int32_t>(count);
  count_up_kernel<<<scan_blocks(count), kScanThreads, 0, stream.get()>>>(table.get(), count);
  check_launch();
  check(static_cast<cudaError_t>(code.integers.permute_on_gpu(
      {layout.get(), natural.get(), table.get(), count, true, stream.get()})));
  return stream.fetch(reinterpret_cast<const std::uint32_t*>(natural.get()), count);
}

std::uint64_t most_texture_entries() {
  int device = 0;
  check(cudaGetDevice(&device));
  const auto most = [&](const cudaChannelFormatDesc& channel) {
    std::size_t width = 0;
    check(cudaDeviceGetTexture1DLinearMaxWidth(&width, &channel, device));
    return width;
  };
  return std::min(most(channel_of<std::int32_t>()), most(channel_of<double>()));
}

}  // namespace coalix::detail
