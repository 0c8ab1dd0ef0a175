// Looks over a list that has been read, for what its writer is unlikely to have meant.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/list_draft.hpp"
#include "io/name_index.hpp"

namespace coalix::detail {

/// Whether a spreadsheet would have this beside its totals.
bool is_summary_label(std::string_view name);

/// Notes the first few names that differ from another only in case, accents and the like.
void note_alike_names(const std::vector<std::string>& names, std::vector<std::string>& notes,
                      std::string_view noun = "agent");

/// Throws InputError for a name that is made of other names, like "Ada & Ben".
void check_no_compound(const ListDraft& list, const ReadOptions& options);

/// For the first row that is skipped as a comment although it has a value.
std::string comment_note(const KeyText& row);

/// Notes names in keys that may be slips. Throws InputError for a spreadsheet's row of totals, and
/// for a name that is made of other agents' names, like "Ada & Ben". Options can vouch for both.
void review_agents(ListDraft& list, const ReadOptions& options);

}  // namespace coalix::detail
