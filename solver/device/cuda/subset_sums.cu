// The sums for Shapley values, where the table is. For each few members in turn, all others are
// summed away, size by size. What is left is small enough for the host to credit to those few.
#include <array>

#include "device/cuda/gpu.hpp"
#include "device/cuda/grid.cuh"

namespace coalix::detail {
namespace {

constexpr int kSumChunkBits = 26;

/// A fold sums over up to so many members.
constexpr int kMostFolded = 9;

/// Sums of the subsets of some members, each at some sizes among those who have been folded away.
struct SumSheet {
  Sum* sums;
  int bits;
  int sizes;
};

/// Sums over `count` members from the `first` on. A thread makes every size for one subset of the
/// rest.
template <class Term>
__global__ void fold_kernel(const Term* terms, int sizes, int first, int count, SumSheet out) {
  const std::uint64_t rest = thread_index();
  if (rest >= bit(out.bits)) return;
  std::array<Sum, kSumChunkBits + 1> sums{};
  const std::uint64_t base = (rest & first_agents(first)) | (rest >> first << (first + count));
  for (int size = 0; size < sizes; ++size) {
    const Term* own = terms + (std::uint64_t{1} * size << (out.bits + count)) + base;
    for (Mask part = 0; part < bit(count); ++part) sums[size + size_of(part)] += own[part << first];
  }
  for (int size = 0; size < out.sizes; ++size) {
    out.sums[(std::uint64_t{1} * size << out.bits) + rest] = sums[size];
  }
}

class SubsetFolder {
 public:
  SubsetFolder(const Source& source, Sense sense)
      : source_(source), sense_(sense), current_(source.gpu()) {}

  void add(Cube subsets, Mask fixed_places, SubsetSums& totals) {
    const int bits = size_of(subsets.free);
    double* copy = values_.reserve(subsets.size());
    const double* values = source_.read_on_gpu(subsets, sense_, copy, stream_.get());
    if (subsets.fixed == 0) {
      check(cudaMemcpyAsync(copy, values, subsets.size() * sizeof(double), cudaMemcpyDeviceToDevice,
                            stream_.get()));
      check(cudaMemsetAsync(copy, 0, sizeof(double), stream_.get()));
      values = copy;
    }
    for (int first = 0; first < bits; first += kMostFolded) {
      const int count = std::min(kMostFolded, bits - first);
      const std::vector<Sum> sums = fold_around(values, bits, first, count);
      std::vector<Sum> by_size(bits + 1);
      for (std::size_t i = 0; i < sums.size(); ++i) {
        const Mask own = i & first_agents(count);
        const int size = static_cast<int>(i >> count) + size_of(own);
        totals.credit(own << first, size_of(fixed_places) + size, sums[i]);
        by_size[size] += sums[i];
      }
      for (int size = 0; size <= bits && first == 0; ++size) {
        totals.all[size_of(fixed_places) + size] += by_size[size];
        totals.credit(fixed_places, size_of(fixed_places) + size, by_size[size]);
      }
    }
  }

 private:
  /// Folds away all members but `count` from the `first` on, the highest first.
  std::vector<Sum> fold_around(const double* values, int bits, int first, int count) {
    SumSheet sheet{nullptr, bits, 1};
    for (int step = 0; step == 0 || sheet.bits > count; ++step) {
      const int above = sheet.bits - first - count;
      const int folded = std::min(step == 0 ? kMostFolded : 3, above > 0 ? above : first);
      if (above == 0) first -= folded;
      const int from = above > 0 ? sheet.bits - folded : first;
      SumSheet next{nullptr, sheet.bits - folded, sheet.sizes + folded};
      next.sums = sheets_[step % 2].reserve(std::uint64_t{1} * next.sizes << next.bits);
      const unsigned blocks = blocks_for(bit(next.bits));
      if (step == 0) {
        fold_kernel<<<blocks, kScanThreads, 0, stream_.get()>>>(values, 1, from, folded, next);
      } else {
        fold_kernel<<<blocks, kScanThreads, 0, stream_.get()>>>(sheet.sums, sheet.sizes, from,
                                                                folded, next);
      }
      check_launch();
      sheet = next;
    }
    return stream_.fetch(sheet.sums, std::uint64_t{1} * sheet.sizes << sheet.bits);
  }

  const Source& source_;
  Sense sense_;
  CurrentGpu current_;
  Stream stream_;
  GpuScratch<double> values_;
  std::array<GpuScratch<Sum>, 2> sheets_;
};

}  // namespace

SubsetSums sum_subsets_on_gpu(const Source& source, Mask members, Sense sense, Context& context) {
  SubsetSums totals(size_of(members));
  SubsetFolder folder(source, sense);
  const Blocks chunks({0, members}, kSumChunkBits);
  for (std::uint64_t i = 0; i < chunks.count(); ++i) {
    context.advance_blindly();
    folder.add(chunks[i], i << kSumChunkBits, totals);
  }
  return totals;
}

}  // namespace coalix::detail
