// The index arithmetic of the tiled (max,+) subset convolution, shared by both devices.
//
//   out[S] = max over T ⊆ S of a[T] + b[S − T]
//
// Each agent is in neither part, in the first or in the second, so k agents cost 3^k steps.
// The bits of a mask are dealt out three ways:
//   - register bits are unrolled, in the order of `register_order`;
//   - lane bits give each thread or vector lane one `nth_splitting`, so all do equal work;
//   - the other bits number tiles, and a Schedule cuts their splittings into work items.
#pragma once

#include <array>
#include <coalix/layouts/mask.hpp>
#include <coalix/layouts/rank.hpp>
#include <cstdint>

#include "device/scoring.hpp"
#include "model/cube.hpp"

namespace coalix::detail {

/// 3^agents, for up to 40 agents.
COALIX_HOST_DEVICE constexpr std::uint64_t splitting_count(int agents) {
  std::uint64_t count = 1;
  for (; agents > 0; --agents) count *= 3;
  return count;
}

/// Two disjoint sets of a few agents.
struct Splitting {
  int first = 0;
  int second = 0;

  [[nodiscard]] COALIX_HOST_DEVICE constexpr int both() const { return first | second; }
};

/// Reads `index` in base 3, a digit an agent. It wraps round after 3^agents, which gives spare
/// lanes something harmless to do.
COALIX_HOST_DEVICE constexpr Splitting nth_splitting(int index, int agents) {
  Splitting splitting;
  for (int agent = 0; agent < agents; ++agent, index /= 3) {
    if (index % 3 == 1) splitting.first |= 1 << agent;
    if (index % 3 == 2) splitting.second |= 1 << agent;
  }
  return splitting;
}

/// All splittings of a few agents, in an order that needs only 2^(Agents − 1) + 1 operands at a
/// time and loads each once. Disjoint masks obey first + second < 2^Agents, so while one side's
/// operands are being loaded in rising order, the other's are used up in falling order.
template <int Agents>
COALIX_HOST_DEVICE constexpr auto register_order() {
  constexpr int half = 1 << (Agents - 1);
  std::array<Splitting, splitting_count(Agents)> order{};
  int count = 0;
  const auto add = [&](int first, int second) {
    if ((first & second) == 0) order[count++] = {first, second};
  };
  for (int first = 2 * half - 1; first >= half; --first) {
    for (int second = 0; second < half; ++second) add(first, second);
  }
  for (int second = half - 1; second >= 0; --second) {
    for (int first = 0; first < half; ++first) add(first, second);
  }
  for (int second = half; second < 2 * half; ++second) {
    for (int first = 0; first < half; ++first) add(first, second);
  }
  return order;
}

/// One output of a convolution that is too small to tile.
template <class Score>
COALIX_HOST_DEVICE Score convolve_one(const Score* a, const Score* b, Mask set, Score best) {
  Mask part = 0;
  do {
    const Score sum = add_scores(a[part], b[set ^ part]);
    best = sum > best ? sum : best;
    part = next_subset(part, set);
  } while (part != 0);
  return best;
}

/// Some of the work for one output tile: each tile T of `first`, against tile `output` − T.
struct WorkItem {
  Mask output = 0;
  Cube first;
};

/// Numbers the work items of a convolution, heaviest first, without storing them.
/// An output tile S has 2^|S| pairs of input tiles, and is cut into items of equal weight.
class Schedule {
 public:
  /// Tiles are numbered by `bits` bits. An item has up to 2^max_item_bits pairs, and fewer if
  /// that is what it takes to have about `wanted_items` of them.
  Schedule(int bits, int max_item_bits, std::uint64_t wanted_items)
      : bits_(bits), item_bits_(max_item_bits) {
    while (item_bits_ > 0 && splitting_count(bits) >> item_bits_ < wanted_items) --item_bits_;
    for (int size = bits; size >= 0; --size) {
      first_item_[size] = items_;
      items_ += binomial(bits, size) << cut_bits(size);
    }
  }

  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t items() const { return items_; }

  [[nodiscard]] COALIX_HOST_DEVICE WorkItem operator[](std::uint64_t item) const {
    const int size = output_size(item);
    const std::uint64_t offset = item - first_item_[size];
    const Mask output = unrank(offset >> cut_bits(size), size, bits_);
    const Mask free = lowest_members(output, item_bits_);
    return {output, {nth_subset(offset, output ^ free), free}};
  }

  /// A run of items, which is the unit of progress and of cancellation.
  struct Batch {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t pairs = 0;
  };

  /// The items from `begin` on that hold about `pairs` pairs of tiles.
  [[nodiscard]] Batch batch(std::uint64_t begin, std::uint64_t pairs) const {
    Batch batch{begin, begin, 0};
    while (batch.end < items_ && batch.pairs < pairs) {
      const int size = output_size(batch.end);
      const int weight = size - cut_bits(size);
      const std::uint64_t alike = (size > 0 ? first_item_[size - 1] : items_) - batch.end;
      const std::uint64_t wanted = ((pairs - batch.pairs - 1) >> weight) + 1;
      const std::uint64_t taken = wanted < alike ? wanted : alike;
      batch.end += taken;
      batch.pairs += taken << weight;
    }
    return batch;
  }

 private:
  static constexpr int kMaxBits = 40;

  /// An output tile whose number has `size` members is cut into 2^cut_bits items.
  [[nodiscard]] COALIX_HOST_DEVICE int cut_bits(int size) const {
    return size > item_bits_ ? size - item_bits_ : 0;
  }

  [[nodiscard]] COALIX_HOST_DEVICE int output_size(std::uint64_t item) const {
    int size = bits_;
    while (size > 0 && item >= first_item_[size - 1]) --size;
    return size;
  }

  int bits_;
  int item_bits_;
  std::uint64_t items_ = 0;
  std::array<std::uint64_t, kMaxBits + 1> first_item_{};
};

}  // namespace coalix::detail
