#pragma once

#include <coalix/layouts/layout.hpp>

/// Numbers the agents from the other end. The table has the natural order's every virtue but one:
/// the lanes of a warp, which differ in their lowest agents, now land as far apart as can be.
class ReversedLayout {
 public:
  static constexpr std::string_view name = "reversed";

  explicit ReversedLayout(int agents) : spare_bits_(32 - agents) {}

  [[nodiscard]] COALIX_HOST_DEVICE std::uint32_t index(std::uint32_t coalition) const {
#ifdef __CUDA_ARCH__
    const std::uint64_t reversed = __brev(coalition);
#else
    std::uint64_t reversed = __builtin_bswap32(coalition);
    reversed = (reversed & 0x0F0F0F0F) << 4 | (reversed >> 4 & 0x0F0F0F0F);
    reversed = (reversed & 0x33333333) << 2 | (reversed >> 2 & 0x33333333);
    reversed = (reversed & 0x55555555) << 1 | (reversed >> 1 & 0x55555555);
#endif
    return static_cast<std::uint32_t>(reversed >> spare_bits_);
  }

 private:
  int spare_bits_;
};
