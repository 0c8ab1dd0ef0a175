// From headings to roles.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "io/cells/records.hpp"

namespace coalix::detail {

enum class Role : std::uint8_t {
  none,
  coalition,
  bundle,
  value,
  /// Other words for a value, which an auction has no use for.
  score,
  /// A bid's value in some files, and its id in others.
  bid,
  bidder,
  /// A procurement's words for the bidder, the bundle and the value.
  supplier,
  lane,
  ask,
  id,
  units,
  source,
  target,
  /// Flags that say whether a row counts, and whether it does not.
  permit,
  ban,
  /// What is neither data nor an agent.
  remark,
};

/// "Bid ID", "bid_id" and "BidId" are all "bidid", and "Value (EUR)" is "value".
std::string plain_heading(std::string_view heading);
Role role_of(std::string_view heading);
/// Whether it speaks of something that people want less of, such as "Total cost" or "distance_km".
bool is_cost(std::string_view heading);

/// The headings of a column that only some tables have, so that they give no role.
struct Headings {
  std::string_view plainest;
  /// As for `is_among`.
  std::string_view all;

  [[nodiscard]] bool has(std::string_view heading) const;
};

/// In a table of goods, and beside one.
constexpr Headings kGoodHeadings{
    "good", "|good|goods|item|items|lot|lane|band|product|name|license|licence|resource|night|"};
constexpr Headings kQuantityHeadings{
    "quantity",
    "|quantity|qty|units|supply|demand|capacity|stock|lots|volume|loads|count|available|"
    "numberoflots|numberofunits|rooms|seats|"};

/// The only column with such a heading, or else the one with the plainest. Throws InputError.
std::optional<std::size_t> column_headed(const Record& header, Headings headings);

/// The columns with these roles, the plainest word for each first.
std::vector<std::size_t> columns_with(const Record& header, std::initializer_list<Role> roles);
/// The first of those. Throws InputError if another column has its heading.
std::optional<std::size_t> column_with(const Record& header, Role role);
/// The same by name. Case and spacing count only if they have to.
std::optional<std::size_t> column_named(const Record& header, std::string_view name);

/// Throws InputError, which asks the user to choose with `option`.
[[noreturn]] void ask_between(const Record& header, std::size_t one, std::size_t other,
                              std::string_view what, std::string_view option);
/// The first few, in quotes.
std::string list_headings(const Record& header);

}  // namespace coalix::detail
