// What is known of each agent, such as her role, and the quotas that go by it.
#pragma once

#include <coalix/solve.hpp>
#include <span>
#include <string>
#include <vector>

#include "io/read.hpp"

namespace coalix::detail {

/// A header, and a row for each agent. It has lines only if it is from a file.
struct AttributeTable {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::size_t> lines = {};
  bool has_semicolons = false;
};

/// Adds to the notes. Throws InputError.
AttributeTable read_attributes(const std::string& path, const ReadOptions& options,
                               std::vector<std::string>& notes);

/// The same for bytes that are at hand, and unpacked.
AttributeTable parse_attributes(const FileBytes& file, const ReadOptions& options,
                                std::vector<std::string>& notes);

/// Each is written COLUMN=VALUE:MIN..MAX. Throws InputError.
std::vector<Quota> find_quotas(std::span<const std::string> quotas, const AttributeTable& table,
                               const Game& game);

}  // namespace coalix::detail
