#pragma once

#include <array>

#include "device/cuda/runtime.hpp"
#include "device/enumerable.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// Brings any source's values into GPU memory, a chunk at a time, so that a table in host memory
/// need not fit there.
class Feed {
 public:
  Feed(const Source& source, Sense sense, int threads, const Stream& stream);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] int chunk_bits() const { return chunk_bits_; }
  [[nodiscard]] bool uploads() const { return source_.home() == Home::host; }
  [[nodiscard]] double upload_seconds() const { return upload_seconds_; }

  /// The values of at most a chunk, for kernels on the stream. Valid until the next call.
  const double* read(Cube cube);

  /// The same for runs that are listed in GPU memory, unless it `uploads`.
  const double* read(Runs runs);

  /// Some coalitions and their values, in GPU memory. Valid until the next call.
  struct Listed {
    std::span<const Mask> coalitions;
    const double* values;
  };

  /// At most a chunk of a enumerable.
  Listed read(const Enumerable& enumerable, std::uint64_t first, std::uint64_t count);

  /// These bring values to the host.
  double value(Mask coalition);
  std::vector<double> gather(std::span<const Mask> coalitions);

 private:
  /// While the bus empties one of these, the CPU's threads fill the other.
  struct Stage {
    Buffer<double> values{nullptr, nullptr};
    Stream stream;
  };

  void upload(Cube cube);

  const Source& source_;
  Sense sense_;
  int threads_;
  const Stream& stream_;
  int chunk_bits_;
  Buffer<double> scratch_;
  GpuScratch<Mask> masks_;
  std::unique_ptr<std::array<Stage, 2>> stages_;
  double upload_seconds_ = 0;
};

}  // namespace coalix::detail
