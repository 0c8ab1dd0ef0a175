// What the formats that hold a bare vector of values have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/read.hpp"

namespace coalix::detail {

/// Whether `count` is 2^n or 2^n − 1 for some n, or for `agents` if that is known.
bool is_vector_length(std::uint64_t count, std::optional<int> agents);

/// Works out the number of agents and the order of `count` values, of which `table` gives the
/// place and type. `declared_agents` is what the file itself says.
Table fit_table(Table table, std::uint64_t count, std::optional<int> declared_agents,
                const ReadOptions& options);

/// "8 values in binary order".
std::string describe_values(const Table& table, std::uint64_t count);

/// The game of that table.
Reading read_vector(Table table, std::uint64_t count, std::optional<int> declared_agents,
                    std::string_view format, const ReadOptions& options);

/// "float64", "uint8".
std::string type_name(NumberType type);

}  // namespace coalix::detail
