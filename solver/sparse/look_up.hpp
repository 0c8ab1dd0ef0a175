#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "device/pricing.hpp"

namespace coalix::detail {

/// Finds a coalition among some candidates: a hash table with linear probing. It is at most a
/// quarter full, since nearly every look-up is for a coalition that is not there.
class LookUp {
 public:
  /// A slot holds a candidate's index plus one, and above that some more bits of its hash.
  static constexpr int kIndexBits = 25;

  /// The table, in the memory of any device.
  struct View {
    const std::uint32_t* slots;
    std::uint64_t last_slot;
    const Candidate* candidates;

    [[nodiscard]] COALIX_HOST_DEVICE const Candidate* find(Mask coalition) const {
      const std::uint64_t hash = scramble(coalition);
      for (std::uint64_t i = hash & last_slot; slots[i] != 0; i = (i + 1) & last_slot) {
        const std::uint32_t number = slots[i] ^ check_of(hash);
        if (number < bit(kIndexBits) && candidates[number - 1].coalition == coalition) {
          return candidates + (number - 1);
        }
      }
      return nullptr;
    }
  };

  /// Room for `count` of the candidates, which must outlive it.
  LookUp(const Candidate* candidates, std::size_t count)
      : candidates_(candidates), slots_(std::bit_ceil(4 * count + 1)) {}

  void add(std::span<const Candidate> some) {
    constexpr std::size_t kAhead = 16;
    const std::uint64_t last_slot = slots_.size() - 1;
    for (std::size_t k = 0; k < some.size(); ++k) {
      if (k + kAhead < some.size()) {
        __builtin_prefetch(&slots_[scramble(some[k + kAhead].coalition) & last_slot]);
      }
      const std::uint64_t hash = scramble(some[k].coalition);
      std::uint64_t i = hash & last_slot;
      while (slots_[i] != 0) i = (i + 1) & last_slot;
      slots_[i] = check_of(hash) | static_cast<std::uint32_t>(&some[k] - candidates_ + 1);
    }
  }

  [[nodiscard]] View view() const { return {slots_.data(), slots_.size() - 1, candidates_}; }
  [[nodiscard]] const Candidate* find(Mask coalition) const { return view().find(coalition); }

 private:
  COALIX_HOST_DEVICE static std::uint32_t check_of(std::uint64_t hash) {
    return static_cast<std::uint32_t>(hash >> 32 >> kIndexBits << kIndexBits);
  }

  const Candidate* candidates_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace coalix::detail
