// Each value is added twice: to its block's sum at its size, which goes to the members that the
// block fixes, and to the sum at its place over blocks that fix as many, which goes to the rest.
#include "device/cpu/subset_sums.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "device/cpu/subset_kernel.hpp"

namespace coalix::detail {
namespace {

constexpr int kSumLaneBits = 3;
constexpr int kSumBlockBits = 10;

/// A slice is at least 2^8 blocks. There are up to 2^6, each with sums of its own.
constexpr int kLeastSliceBits = 8;
constexpr int kMostSliceCountBits = 6;

/// Of the blocks in one slice.
class SliceSums {
 public:
  explicit SliceSums(int members)
      : members_(members),
        low_bits_(std::min(members, kSumBlockBits)),
        row_bits_(std::max(0, low_bits_ - kSumLaneBits)),
        high_bits_(members - low_bits_),
        scratch_(kSumLanes << row_bits_),
        by_row_((kSumWidth << row_bits_) * (high_bits_ + 1)),
        of_block_(kSumWidth * (row_bits_ + 1)),
        by_member_(kSumWidth * sizes() * high_bits_) {}

  void add(Mask high, const SubsetReader& read) {
    const double* values = read({high << low_bits_, first_agents(low_bits_)}, scratch_.data());
    if (high == 0) {
      if (values != scratch_.data()) std::copy_n(values, bit(low_bits_), scratch_.begin());
      scratch_[0] = 0;
      values = scratch_.data();
    }
    const std::size_t fixed = size_of(high);
    std::ranges::fill(of_block_, 0);
    add_rows(values, bit(row_bits_), &by_row_[fixed * kSumWidth << row_bits_], of_block_.data());
    for (; high != 0; high &= high - 1) {
      add_sums(of_block_.data(), row_bits_ + 1,
               &by_member_[kSumWidth * (lowest_agent(high) * sizes() + fixed)]);
    }
  }

  [[nodiscard]] SubsetSums finish() const {
    SubsetSums sums(members_);
    for (int fixed = 0; fixed <= high_bits_; ++fixed) {
      for (Mask low = 0; low < bit(low_bits_); ++low) {
        const Sum sum = sum_at(by_row_, (Mask{1} * fixed << low_bits_) + low);
        sums.all[fixed + size_of(low)] += sum;
        sums.credit(low, fixed + size_of(low), sum);
      }
    }
    for (std::size_t i = 0; i < by_member_.size() / 2; ++i) {
      const std::size_t row = i / kSumLanes;
      sums.with[low_bits_ + row / sizes()][row % sizes() + size_of(i % kSumLanes)] +=
          sum_at(by_member_, i);
    }
    return sums;
  }

 private:
  /// That a subset can have, apart from its lane.
  [[nodiscard]] std::size_t sizes() const { return high_bits_ + row_bits_ + 1; }

  static Sum sum_at(const std::vector<double>& sums, std::size_t index) {
    const std::size_t high = index / kSumLanes * kSumWidth + index % kSumLanes;
    return Sum(sums[high]) += sums[high + kSumLanes];
  }

  int members_;
  int low_bits_;
  int row_bits_;
  int high_bits_;
  std::vector<double> scratch_;
  std::vector<double> by_row_;
  std::vector<double> of_block_;
  std::vector<double> by_member_;
};

}  // namespace

SubsetSums sum_subsets(int members, const SubsetReader& read, int threads, Context& context) {
  const int high_bits = std::max(0, members - kSumBlockBits);
  const int count_bits = std::clamp(high_bits - kLeastSliceBits, 0, kMostSliceCountBits);
  const int slice_bits = high_bits - count_bits;
  std::vector slices(bit(count_bits), SubsetSums(0));
  parallel_for(slices.size(), threads, [&](std::uint64_t slice) {
    SliceSums sums(members);
    for (Mask high = slice << slice_bits; high < (slice + 1) << slice_bits; ++high) {
      if (high % bit(kLeastSliceBits) == 0 && on_calling_thread()) context.advance_blindly();
      sums.add(high, read);
    }
    slices[slice] = sums.finish();
  });
  for (const SubsetSums& slice : std::span(slices).subspan(1)) slices.front().merge(slice);
  return std::move(slices.front());
}

}  // namespace coalix::detail
