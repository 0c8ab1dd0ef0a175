#pragma once

#include <coalix/auction.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace coalix::detail {

enum class AuctionFormat : std::uint8_t { cats, csv, json, npy };

/// What is not set is worked out from the file.
struct AuctionReadOptions {
  std::optional<AuctionFormat> format = {};
  std::optional<Bids> bids = {};
  /// Of the goods.
  std::vector<std::string> names = {};
  std::optional<std::string> value_column = {};
  /// Called now and then. It may throw to stop the reading.
  std::function<void()> poll = [] {};
};

struct AuctionReading {
  Auction auction;
  /// How the file was understood, to follow "read as".
  std::string description;
  /// What the user may not have meant.
  std::vector<std::string> notes;
  /// The file whose bytes it goes on using, if any.
  std::optional<FileStamp> mapped = {};
};

/// Reads a file, or standard input for "-". Throws InputError, with a message that leaves the
/// file's name to the caller.
AuctionReading read_auction(const std::string& path, const AuctionReadOptions& options);

/// The same for bytes that are at hand. The format in the options is not heeded.
AuctionReading parse_auction(const FileBytes& file, AuctionFormat format,
                             const AuctionReadOptions& options);

}  // namespace coalix::detail
