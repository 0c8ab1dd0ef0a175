#pragma once

#include <coalix/game.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.hpp"
#include "model/list.hpp"
#include "model/table.hpp"

namespace coalix::detail {

/// Readers call `poll` after so many rows, keys or numbers.
constexpr std::size_t kPollInterval = 1 << 12;

enum class GameFormat : std::uint8_t { npy, raw, text, csv, json, spp, edges, matrix };

/// How a coalition is spelled in a list.
enum class KeyStyle : std::uint8_t {
  names,  ///< Ada,Ben
  words,  ///< Ada Ben
  chars,  ///< AB
  mask,   ///< 3
};

/// What is not set is worked out from the file, or asked for if that would take a guess.
struct ReadOptions {
  std::optional<GameFormat> format = {};
  std::optional<Order> order = {};
  std::optional<NumberType> dtype = {};
  std::optional<KeyStyle> keys = {};
  std::optional<Missing> missing = {};
  std::vector<std::string> names = {};
  std::optional<std::string> coalition_column = {};
  std::optional<std::string> value_column = {};
  /// Takes pair weights as a graph, and the game as its modularity.
  bool modularity = false;
  /// Called now and then. It may throw to stop the reading.
  std::function<void()> poll = [] {};
  /// Whether the agents are an auction's goods, which changes only the wording of messages.
  bool goods = false;

  [[nodiscard]] std::string_view noun() const { return goods ? "good" : "agent"; }
};

struct Reading {
  Game game;
  /// How the file was understood, to follow "read as".
  std::string description;
  /// What the user may not have meant.
  std::vector<std::string> notes;
  /// Whether the format says that the values are costs.
  bool minimize = false;
  /// The file whose bytes it goes on using, if any.
  std::optional<FileStamp> mapped = {};
};

/// Throws InputError for an option that this format would ignore, and for unfit names.
void check_options(GameFormat format, const ReadOptions& options);

/// Reads a file, or standard input for "-". Throws InputError, with a message that leaves the
/// file's name to the caller.
Reading read_game(const std::string& path, const ReadOptions& options);

/// The same for bytes that are at hand. The format in the options is not heeded.
Reading parse_game(const FileBytes& file, GameFormat format, const ReadOptions& options);

}  // namespace coalix::detail
