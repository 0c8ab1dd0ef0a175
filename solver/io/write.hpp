#pragma once

#include <coalix/auction.hpp>
#include <coalix/game.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/context.hpp"

namespace coalix::detail {

/// Writes every value of a game in host memory, whole or not at all, as .npy, .txt or .csv by the
/// path's extension. Each reads back to the same bits. Agents go by their numbers.
/// Throws InputError and Stopped.
void write_game(const Game& game, const std::string& path, Context& context);

/// The same for XOR bids with no dummies, as CATS (.txt) or .csv, or complete valuations as .npy.
void write_auction(const Auction& auction, const std::string& path,
                   const std::optional<std::string>& goods_path, Context& context);

/// Throws InputError unless `write_array` may write there.
void require_array_file(const std::filesystem::path& path);

/// Fills the span with an array's entries, from that one on.
using ArrayReader = std::function<void(std::uint64_t, std::span<double>)>;

/// The same for an .npy array of doubles.
void write_array(const std::vector<std::uint64_t>& shape, const ArrayReader& read,
                 const std::filesystem::path& path, Context& context);

}  // namespace coalix::detail
