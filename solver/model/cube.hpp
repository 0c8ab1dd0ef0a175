#pragma once

#include <coalix/layouts/mask.hpp>
#include <cstdint>
#include <span>
#include <vector>

namespace coalix::detail {

/// The most agents whose coalitions can be counted in a word. Pair weights, which are never read
/// whole, may use every bit of a mask.
constexpr int kMaxAgents = 62;

/// In a game of up to kMaxAgents.
constexpr Mask kNoCoalition = ~Mask{0};

inline std::vector<int> members_of(Mask coalition) {
  std::vector<int> members;
  for (; coalition != 0; coalition &= coalition - 1) members.push_back(lowest_agent(coalition));
  return members;
}

inline Mask mask_of(std::span<const int> members) {
  Mask coalition = 0;
  for (const int agent : members) coalition |= bit(agent);
  return coalition;
}

/// A hash whose bits all look random: the last step of SplitMix64.
COALIX_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

/// The coalitions that hold all of `fixed` and any part of `free`, in increasing order.
/// Values are always read by the cube: a run of a table is one, and so are an agent's options
/// among the agents who are left.
struct Cube {
  Mask fixed = 0;
  Mask free = 0;

  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t size() const { return bit(size_of(free)); }

  [[nodiscard]] COALIX_HOST_DEVICE Mask operator[](std::uint64_t index) const {
    return fixed | nth_subset(index, free);
  }

  /// Whether the masks are consecutive numbers.
  [[nodiscard]] COALIX_HOST_DEVICE bool is_run() const { return (free & (free + 1)) == 0; }
};

/// Scattered coalitions, each of which starts a run of 2^bits and has none of those bits.
struct Runs {
  std::span<const Mask> firsts;
  int bits = 0;

  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t size() const { return firsts.size() << bits; }

  [[nodiscard]] COALIX_HOST_DEVICE Mask operator[](std::uint64_t index) const {
    return firsts[index >> bits] | (index & first_agents(bits));
  }
};

/// A cube cut into equal blocks of at most 2^bits coalitions, in order.
class Blocks {
 public:
  COALIX_HOST_DEVICE Blocks(Cube cube, int bits)
      : inner_(lowest_members(cube.free, bits)), outer_{cube.fixed, cube.free ^ inner_} {}

  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t count() const { return outer_.size(); }
  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t block_size() const { return bit(size_of(inner_)); }

  /// The agents who vary within a block.
  [[nodiscard]] COALIX_HOST_DEVICE Mask inner() const { return inner_; }

  [[nodiscard]] COALIX_HOST_DEVICE Cube operator[](std::uint64_t index) const {
    return {outer_[index], inner_};
  }

 private:
  Mask inner_;
  Cube outer_;
};

/// Calls visit(index, coalition) for each coalition of the cube, in order.
template <class Visit>
void for_each_coalition(Cube cube, Visit visit) {
  const std::uint64_t size = cube.size();
  if (cube.is_run()) {  // a loop that compilers can vectorise
    for (std::uint64_t i = 0; i < size; ++i) visit(i, cube.fixed + i);
    return;
  }
  Mask part = 0;
  for (std::uint64_t i = 0; i < size; ++i, part = next_subset(part, cube.free)) {
    visit(i, cube.fixed | part);
  }
}

}  // namespace coalix::detail
