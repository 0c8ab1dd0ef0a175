// An answer to begin from, by name: from a result's JSON, a table that -o wrote, or Python.
// Only its coalitions or bids count, so the values may have changed since. Each function throws
// InputError. Whether it obeys the rules is for the solve to check.
#pragma once

#include <coalix/auction.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "verify/claim.hpp"

namespace coalix::detail {

std::vector<Coalition> find_start(std::span<const reference::ClaimedCoalition> coalitions,
                                  const Game& game);

/// A winner needs her bid's id, or else her name and goods. What more she has must agree.
std::vector<Winner> find_start(std::span<const reference::ClaimedWinner> winners,
                               const Auction& auction);

struct SavedPartition {
  std::vector<Coalition> coalitions;
  /// If it is from a result that says so.
  std::optional<bool> minimize;
};

/// Their messages leave the file's name to the caller.
SavedPartition read_partition(const std::string& path, const Game& game,
                              const std::function<void()>& poll);
std::vector<Coalition> read_start(const std::string& path, const Game& game,
                                  const std::function<void()>& poll);
std::vector<Winner> read_start(const std::string& path, const Auction& auction,
                               const std::function<void()>& poll);

}  // namespace coalix::detail
