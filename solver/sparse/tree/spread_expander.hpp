// Spreads a tree's nodes over the ranks.
//
// Every rank walks the same tree, but on handles, which say who holds each node. A node is worked
// on where it is, and its child stays with it, so a batch exchanges little but its outcomes. Only
// those by which a rank is over its share of a batch move.
#pragma once

#include <memory>

#include "base/ranks.hpp"
#include "device/tree/expander.hpp"

namespace coalix::detail {

/// All its calls but `save` are collective. `own` is this rank's, on that device.
std::unique_ptr<Expander> spread_expander(const AnyTree& tree, std::unique_ptr<Expander> own,
                                          Device device, Ranks& ranks);

}  // namespace coalix::detail
