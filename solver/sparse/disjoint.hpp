#pragma once

#include <cstddef>
#include <span>

#include "sparse/survivors.hpp"

namespace coalix::detail {

/// What `copy_disjoint` may write beyond its room.
constexpr std::size_t kDisjointOverrun = 8;

/// Copies the options that hold none of `taken`, in order, and counts them. It may stop once the
/// count has reached `room`.
std::size_t copy_disjoint(std::span<const Survivor> options, Mask taken, Survivor* out,
                          std::size_t room);

}  // namespace coalix::detail
