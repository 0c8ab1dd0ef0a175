#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "device/enumerable.hpp"
#include "device/pricing.hpp"

namespace coalix::detail {

/// A GPU reads a slice in one launch, and 2^24 values take longer than that. A smaller game has
/// smaller slices, so that scratch stays within half a byte a coalition.
constexpr int slice_bits(int agents) { return std::clamp(agents - 4, 16, 24); }

/// The runs of a pass's coalitions that some of its turns read. They are the same on every device,
/// so ranks share a pass by them, and stored checkpoints count on their order.
class Slices {
 public:
  explicit Slices(const Source& source, Turns turns = {})
      : bits_(std::min(source.agents(), slice_bits(source.agents()))),
        of_pass_(std::bit_ceil((pass_length(source) + length() - 1) >> bits_)),
        turns_{turns.begin, std::min(turns.end, of_pass_), turns.stride} {}

  [[nodiscard]] COALIX_HOST_DEVICE int bits() const { return bits_; }
  [[nodiscard]] std::uint64_t length() const { return bit(bits_); }

  [[nodiscard]] std::uint64_t count() const {
    return (std::max(turns_.begin, turns_.end) - turns_.begin + turns_.stride - 1) / turns_.stride;
  }

  /// Where in the pass one of them starts. Among an Enumerable's coalitions that may be past the
  /// end.
  [[nodiscard]] COALIX_HOST_DEVICE std::uint64_t first_of(std::uint64_t index) const {
    // Once scattered, turns that are a power of two apart would still share their low agents.
    const std::uint64_t slice = scattered(turns_.begin + index * turns_.stride, of_pass_);
    return scattered(slice ^ slice >> (lowest_agent(of_pass_) / 2 + 1), of_pass_) << bits_;
  }

  /// The same for pieces of 2^piece_bits, in an order that is spread over all the slices.
  [[nodiscard]] std::uint64_t pieces(int piece_bits) const {
    return count() << (bits_ - piece_bits);
  }
  [[nodiscard]] std::uint64_t first_of_piece(std::uint64_t index, int piece_bits) const {
    const std::uint64_t place =
        scattered(index / count() + index % count(), bit(bits_ - piece_bits));
    return first_of(index % count()) + (place << piece_bits);
  }

 private:
  int bits_;
  /// A power of two.
  std::uint64_t of_pass_;
  Turns turns_;
};

}  // namespace coalix::detail
