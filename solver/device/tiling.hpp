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

#include <algorithm>
#include <array>
#include <bit>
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

/// The pairs of input tiles that the output tiles before this one have between them.
constexpr std::uint64_t pairs_before(Mask tile) {
  std::uint64_t pairs = 0;
  for (; tile != 0; tile &= tile - 1) {
    pairs += splitting_count(lowest_agent(tile)) << (size_of(tile) - 1);
  }
  return pairs;
}

/// The numbers from `begin` up to `end`.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Numbers the work items for a run of output tiles, heaviest first, without storing them.
/// An output tile S has 2^|S| pairs of input tiles, and is cut into items of equal weight.
class Schedule {
 public:
  /// An item has up to 2^max_item_bits pairs, and fewer if that is what it takes to have about
  /// `wanted_items` of them.
  Schedule(Cube outputs, int max_item_bits, std::uint64_t wanted_items)
      : fixed_(outputs.fixed), bits_(size_of(outputs.free)), item_bits_(max_item_bits) {
    const std::uint64_t pairs = splitting_count(bits_) << size_of(fixed_);
    while (item_bits_ > 0 && pairs >> item_bits_ < wanted_items) --item_bits_;
    for (int size = bits_; size >= 0; --size) {
      first_item_[size] = items_;
      items_ += binomial(bits_, size) << cut_bits(size);
    }
  }

  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t items() const { return items_; }

  [[nodiscard]] COALIX_HOST_DEVICE WorkItem operator[](std::uint64_t item) const {
    const int size = output_size(item);
    const std::uint64_t offset = item - first_item_[size];
    const Mask output = fixed_ | unrank(offset >> cut_bits(size), size, bits_);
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
      const int weight = size_of(fixed_) + size - cut_bits(size);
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

  /// An output tile whose number has `size` of the free bits is cut into 2^cut_bits items.
  [[nodiscard]] COALIX_HOST_DEVICE int cut_bits(int size) const {
    const int members = size_of(fixed_) + size;
    return members > item_bits_ ? members - item_bits_ : 0;
  }

  [[nodiscard]] COALIX_HOST_DEVICE int output_size(std::uint64_t item) const {
    int size = bits_;
    while (size > 0 && item >= first_item_[size - 1]) --size;
    return size;
  }

  Mask fixed_;
  int bits_;
  int item_bits_;
  std::uint64_t items_ = 0;
  std::array<std::uint64_t, kMaxBits + 1> first_item_{};
};

/// Calls visit(schedule, batch) for all the work of the output tiles of 2^tile_bits that hold these
/// sets.
template <class Visit>
void for_each_batch(Stretch sets, int tile_bits, int max_item_bits, std::uint64_t wanted_items,
                    std::uint64_t batch_pairs, Visit visit) {
  for (Mask tile = sets.begin >> tile_bits, end = sets.end >> tile_bits; tile < end;) {
    const Mask longest = std::bit_floor(end - tile);
    const Cube run{tile, (tile != 0 ? std::min(longest, tile & -tile) : longest) - 1};
    const Schedule schedule(run, max_item_bits, wanted_items);
    for (Schedule::Batch batch; batch.end < schedule.items();) {
      batch = schedule.batch(batch.end, batch_pairs);
      visit(schedule, batch);
    }
    tile += run.size();
  }
}

}  // namespace coalix::detail
