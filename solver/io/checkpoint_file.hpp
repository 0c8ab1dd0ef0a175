// A Checkpoint on disk. docs/clusters.md has the layout.
#pragma once

#include <filesystem>
#include <functional>

#include "base/checkpoint.hpp"

namespace coalix::detail {

/// What a checkpoint is of.
struct Identity {
  Digest values = 0;
  Digest rules = 0;
};

struct SavedRun {
  Identity identity;
  Checkpoint::Entries entries;
};

/// Nothing if there is no such file. Throws InputError unless it is a whole checkpoint.
std::optional<SavedRun> read_checkpoint(const std::filesystem::path& path,
                                        const std::function<void()>& poll);

/// Whole or not at all, and over no file but a checkpoint of the same. Throws InputError.
void write_checkpoint(const std::filesystem::path& path, const Identity& identity,
                      const std::map<std::string, Write>& entries);

}  // namespace coalix::detail
