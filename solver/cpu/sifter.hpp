#pragma once

#include <optional>

#include "cpu/collector.hpp"
#include "dp/backend.hpp"
#include "pricing/roster.hpp"

namespace coalix::detail {

/// Backend::sift on the CPU.
///
/// A pass notes for each tile of values how close its best came to what was expected of its size.
/// Prices move little after that, so later passes can tell that most tiles are not worth reading.
class CpuSifter {
 public:
  CpuSifter(const Source& source, Sense sense, int threads)
      : source_(source), sense_(sense), threads_(threads) {}

  Shortlist sift(const Sieve& sieve, Monitor& monitor);

 private:
  void sift_one_by_one(const Roster& roster, const Sieve& sieve, Collector& collector,
                       Monitor& monitor);
  void sift_by_tiles(const Sieve& sieve, Collector& collector, Monitor& monitor);

  /// Calls visit(index, worker) on many threads, keeping the monitor and the inspection up to date.
  template <class Visit>
  void for_each_piece(std::uint64_t pieces, std::uint64_t piece_size, Collector& collector,
                      Monitor& monitor, Visit visit);

  const Source& source_;
  Sense sense_;
  int threads_;
  std::optional<Inspection> inspection_;
  Buffer<double> summary_{nullptr, nullptr};
  Sieve summarised_;
};

}  // namespace coalix::detail
