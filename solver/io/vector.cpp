#include "io/vector.hpp"

#include <fmt/format.h>

#include <bit>
#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"

namespace coalix::detail {
namespace {

void check_length(std::uint64_t count, std::optional<int> agents, std::string_view who_says,
                  std::string_view noun) {
  if (is_vector_length(count, agents)) return;
  const std::string found = format_count(count, "value");
  if (agents) {
    throw InputError(fmt::format("found {}, but {} {}, who need 2^{} values or one fewer", found,
                                 who_says, format_count(*agents, noun), *agents));
  }
  if (count == 0) throw InputError("found no values");
  const int fewer = static_cast<int>(std::bit_width(count)) - 1;
  throw InputError(fmt::format(
      "found {0}, but n {1}s need 2^n or 2^n - 1: {2} for {3} {1}s, {4} for {5}; is the "
      "file cut off?",
      found, noun, bit(fewer), fewer, bit(fewer + 1), fewer + 1));
}

double first_value(Table table) {
  table.agents = 0;
  table.has_empty = true;
  return table_source(std::move(table))->value(0, Sense::maximize);
}

}  // namespace

bool is_vector_length(std::uint64_t count, std::optional<int> agents) {
  if (count == 0 || agents > kMaxAgents) return false;
  if (agents) return count == bit(*agents) || count == bit(*agents) - 1;
  return std::has_single_bit(count) || std::has_single_bit(count + 1);
}

Table fit_table(Table table, std::uint64_t count, std::optional<int> declared_agents,
                const ReadOptions& options) {
  std::optional<int> agents = declared_agents;
  check_length(count, agents, "the header says", options.noun());
  if (!options.names.empty()) {
    if (agents && std::cmp_not_equal(*agents, options.names.size())) {
      throw InputError(fmt::format("the header says {}, but {} has {}",
                                   format_count(*agents, "agent"), option_name("names"),
                                   options.names.size()));
    }
    agents = static_cast<int>(options.names.size());
    check_length(count, agents, option_name("names") + " has", options.noun());
  }
  table.agents = agents.value_or(std::bit_width(count - 1));
  table.has_empty = count == bit(table.agents);
  if (!table.has_empty && !options.order && table.agents > 1) {
    throw InputError(fmt::format(
        "{} values are {} agents' without the empty coalition, and their order cannot be told; "
        "give {} (1, 2, 12, 3, ...) or {} (1, 2, 3, 12, ...)",
        count, table.agents, option_with("order", "binary"), option_with("order", "size")));
  }
  table.order = options.order.value_or(Order::binary);
  return table;
}

std::string describe_values(const Table& table, std::uint64_t count) {
  return fmt::format("{} in {} order", format_count(count, "value"),
                     table.order == Order::binary ? "binary" : "size");
}

Reading read_vector(Table table, std::uint64_t count, std::optional<int> declared_agents,
                    std::string_view format, const ReadOptions& options) {
  const double first = count == 0 ? 0 : first_value(table);
  // One value is both 2^0 and 2^1 − 1. It is an agent's if it is not 0 and has an order.
  if (count == 1 && !declared_agents && options.names.empty() && options.order && first != 0) {
    declared_agents = 1;
  }
  table = fit_table(std::move(table), count, declared_agents, options);
  Reading reading{GameAccess::make(table_source(table), options.names),
                  fmt::format("{}, {}", format, describe_values(table, count)),
                  {}};
  if (table.has_empty && first != 0) {
    reading.notes.push_back(
        fmt::format("the first value, {}, is the empty coalition's and was ignored", first));
  }
  return reading;
}

std::string type_name(NumberType type) {
  if (type.kind == NumberKind::floating) return fmt::format("float{}", 8 * type.bytes);
  return fmt::format("{}int{}", type.kind == NumberKind::unsigned_integer ? "u" : "",
                     8 * type.bytes);
}

}  // namespace coalix::detail
