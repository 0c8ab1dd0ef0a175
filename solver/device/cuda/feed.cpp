#include "device/cuda/feed.hpp"

#include <algorithm>

#include "device/cpu/scanner.hpp"
#include "device/cuda/pricing_pass.hpp"
#include "device/slices.hpp"

namespace coalix::detail {
namespace {

/// 8 MiB: long enough to reach the speed of the bus, and quick to pin.
constexpr int kStageBits = 20;

}  // namespace

Feed::Feed(const Source& source, Sense sense, int threads, const Stream& stream)
    : source_(source),
      sense_(sense),
      threads_(threads),
      stream_(stream),
      chunk_bits_(slice_bits(source.agents())),
      scratch_(allocate_gpu<double>(bit(chunk_bits_))) {}

const double* Feed::read(Cube cube) {
  if (!uploads()) return source_.read_on_gpu(cube, sense_, scratch_.get(), stream_.get());
  stream_.wait();  // for the kernels that read the last chunk
  const Stopwatch watch;
  upload(cube);
  upload_seconds_ += watch.seconds();
  return scratch_.get();
}

const double* Feed::read(Runs runs) {
  source_.gather_on_gpu(runs, sense_, scratch_.get(), stream_.get());
  return scratch_.get();
}

double Feed::value(Mask coalition) {
  if (source_.home() != Home::gpu) return source_.value(coalition, sense_);
  return stream_.fetch(read({coalition, 0}), 1).front();
}

Feed::Listed Feed::read(const Enumerable& enumerable, std::uint64_t first, std::uint64_t count) {
  const std::span coalitions(masks_.reserve(count), count);
  if (const SmallCoalitions* small = enumerable.small(); small != nullptr && !uploads()) {
    list_on_gpu(*small, first, coalitions, stream_);
    source_.gather_on_gpu({coalitions}, sense_, scratch_.get(), stream_.get());
  } else {
    const Stopwatch watch;
    std::vector<Mask> listed(count);
    enumerable.list(first, count, listed.data());
    stream_.send(std::span<const double>(gather(listed)), scratch_.get());
    stream_.send(std::span<const Mask>(listed), coalitions.data());
    upload_seconds_ += watch.seconds();
  }
  return {coalitions, scratch_.get()};
}

std::vector<double> Feed::gather(std::span<const Mask> coalitions) {
  if (coalitions.size() == 1) return {value(coalitions.front())};
  std::vector<double> values;
  if (source_.home() != Home::gpu) {
    values.resize(coalitions.size());
    Scanner(source_, sense_, threads_).gather(coalitions, values.data());
    return values;
  }
  while (values.size() < coalitions.size()) {
    const std::size_t count = std::min(coalitions.size() - values.size(), bit(chunk_bits_));
    const std::span masks(masks_.reserve(count), count);
    stream_.send(coalitions.subspan(values.size(), count), masks.data());
    std::ranges::copy(stream_.fetch(read(Runs{masks}), count), std::back_inserter(values));
  }
  return values;
}

void Feed::upload(Cube cube) {
  if (!stages_) {
    stages_ = std::make_unique<std::array<Stage, 2>>();
    for (Stage& stage : *stages_) {
      stage.values = allocate_pinned<double>(bit(std::min(kStageBits, chunk_bits_)));
    }
  }
  const Scanner scanner(source_, sense_, threads_);
  const Blocks pieces(cube, kStageBits);
  for (std::uint64_t i = 0; i < pieces.count(); ++i) {
    const Stage& stage = (*stages_)[i % 2];
    stage.stream.wait();
    scanner.for_each_block(pieces[i], {}, [&](const ScannedBlock& block) {
      std::copy_n(block.values, block.coalitions.size(), stage.values.get() + block.offset);
    });
    check(cudaMemcpyAsync(scratch_.get() + i * pieces.block_size(), stage.values.get(),
                          pieces.block_size() * sizeof(double), cudaMemcpyHostToDevice,
                          stage.stream.get()));
  }
  for (const Stage& stage : *stages_) stage.stream.wait();
}

}  // namespace coalix::detail
