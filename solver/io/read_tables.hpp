// An .npy file with a table in each row: the games of a batch, or the bidders of an auction.
#pragma once

#include <coalix/tables.hpp>
#include <string>
#include <vector>

#include "io/file.hpp"
#include "io/read.hpp"

namespace coalix::detail {

struct TablesReading {
  Tables tables;
  /// One for each bit: those in the options, or else numbers.
  std::vector<std::string> names;
  /// How the file was understood, to follow "read as".
  std::string description;
  /// The file whose bytes it goes on using, if any.
  std::optional<FileStamp> mapped = {};
};

/// Maps a file, or reads standard input for "-". A vector is one table. No value is looked at.
/// Throws InputError, with a message that leaves the file's name to the caller.
TablesReading read_tables(const std::string& path, const ReadOptions& options);

/// The same for bytes that are at hand.
TablesReading parse_tables(const FileBytes& file, const ReadOptions& options);

}  // namespace coalix::detail
