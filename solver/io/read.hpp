#pragma once

#include <coalix/auction.hpp>
#include <coalix/game.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cells/records.hpp"
#include "io/file.hpp"
#include "model/list.hpp"
#include "model/table.hpp"

namespace coalix::detail {

/// Readers call `poll` after so many rows, keys or numbers.
constexpr std::size_t kPollInterval = 1 << 12;

/// Those from `edges` to `gml` hold pair weights.
enum class Format : std::uint8_t {
  npy,
  raw,
  text,
  csv,
  json,
  spp,
  edges,
  matrix,
  triangle,
  mtx,
  pajek,
  gml,
  mps,
  lp,
  cats
};

/// How a coalition is spelled in a list.
enum class KeyStyle : std::uint8_t {
  names,  ///< Ada,Ben
  words,  ///< Ada Ben
  chars,  ///< AB
  mask,   ///< 3
};

/// A table of goods. Each has a place in each list.
struct GoodsTable {
  std::vector<std::string> names;
  std::vector<Good> stock;
  std::vector<std::string> notes;
};

/// What is not set is worked out from the file, or asked for if that would take a guess.
struct ReadOptions {
  std::optional<Format> format = {};
  std::optional<Order> order = {};
  std::optional<NumberType> dtype = {};
  std::optional<KeyStyle> keys = {};
  std::optional<Missing> missing = {};
  std::optional<Bids> bids = {};
  std::vector<std::string> names = {};
  std::optional<std::string> coalition_column = {};
  std::optional<std::string> value_column = {};
  /// Takes pair weights as a graph, and the game as its modularity.
  bool modularity = false;
  std::optional<double> resolution = {};
  /// Whether the two directions of a pair add.
  bool directed = false;
  std::optional<std::string> encoding = {};
  std::optional<std::string> sheet = {};
  /// An auction's goods. Unless there are `names`, its names stand in for those.
  std::optional<GoodsTable> stock = {};
  /// Whether the bids are known to be asks, so that a column of costs may hold them.
  bool procure = false;
  /// Whether the bids are requests that come over time: they have chances, and need no bidders.
  bool requests = false;
  /// Called now and then. It may throw to stop the reading.
  std::function<void()> poll = [] {};
  /// Whether the agents are an auction's goods. The readers of auctions set it.
  bool goods = false;

  [[nodiscard]] std::string_view noun() const { return goods ? "good" : "agent"; }
  /// The option that the names come from.
  [[nodiscard]] std::string_view declarer() const {
    return stock && names == stock->names ? "goods" : "names";
  }
};

struct WeightedGraph;

struct Reading {
  Game game;
  /// How the file was understood, to follow "read as".
  std::string description;
  /// What the user may not have meant.
  std::vector<std::string> notes;
  /// If the format says it.
  std::optional<Sense> sense = {};
  /// Why the user must say it, if the values may be costs.
  std::optional<std::string> sense_in_doubt = {};
  /// The file whose bytes it goes on using, if any.
  std::optional<FileStamp> mapped = {};

  /// Given what the user has asked for. Throws InputError if that leaves a doubt, or is at odds
  /// with the file.
  [[nodiscard]] bool minimizes(bool minimize, bool maximize) const;
};

struct AuctionReading {
  Auction auction;
  /// These are as in a Reading.
  std::string description;
  std::vector<std::string> notes;
  std::optional<FileStamp> mapped = {};
};

/// For `sense_in_doubt`, from the heading of the values.
std::optional<std::string> doubt_of_sense(const KeyText& heading);

/// For a format that numbers its agents: the names in the options, or else the numbers from
/// `first`. This and all below throw InputError, with a message that leaves the file's name to the
/// caller.
std::vector<std::string> default_names(std::size_t count, int first, const ReadOptions& options);

void check_names(const ReadOptions& options);
/// Those too, and any option that this format would ignore.
void check_options(Format format, const ReadOptions& options);

/// Expands a .gz file, takes a sheet out of a workbook, or decodes text, as the name and the
/// options say.
FileBytes unpack(const FileBytes& file, const std::string& path, const ReadOptions& options);

/// These read a file, or standard input for "-".
Reading read_game(const std::string& path, const ReadOptions& options);
AuctionReading read_auction(const std::string& path, ReadOptions options);
/// A graph on the agents that the options name, who may be any number.
WeightedGraph read_links(const std::string& path, const ReadOptions& options);

/// The same for bytes that are at hand, and unpacked.
Reading parse_game(const FileBytes& file, Format format, ReadOptions options);
AuctionReading parse_auction(const FileBytes& file, Format format, ReadOptions options);

}  // namespace coalix::detail
