// Looks over a list that has been read, for what its writer is unlikely to have meant.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/list.hpp"

namespace coalix::detail {

/// Whether a spreadsheet would have this beside its totals.
bool is_summary_label(std::string_view name);

/// Notes names that differ only in case.
void note_alike_names(const std::vector<std::string>& names, std::vector<std::string>& notes);

/// Throws InputError for a name that is made of other agents' names, like "Ada & Ben".
void check_no_compound(std::span<const Listing> listings, const std::vector<std::string>& names);

/// Notes names that may be slips. Throws InputError for a spreadsheet's row of totals.
void review_agents(std::span<const Listing> listings, const std::vector<std::string>& names,
                   std::vector<std::string>& notes);

/// Notes repeats and a value for the empty coalition, and returns the number of different
/// coalitions. The listings are in order.
std::uint64_t review_coalitions(std::span<const Listing> listings,
                                const std::vector<std::string>& names,
                                std::vector<std::string>& notes);

}  // namespace coalix::detail
