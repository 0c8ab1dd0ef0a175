// Looks over the names that a list has used, for any two that may mean the same thing, and any one
// that may mean several. Either would let one good be sold twice. Two names in one entry are
// plainly two, and that settles the doubt for all names that are built as they are.
#pragma once

#include "io/list_draft.hpp"

namespace coalix::detail {

/// Whether a spreadsheet would have this beside its totals.
bool is_summary_label(std::string_view name);

/// Throws InputError for two names that differ only in case, punctuation or padding. `other_mend`
/// says what to do if they are two.
void check_spellings(const ListDraft& list, std::string_view noun, std::string_view other_mend);

/// That, and the same for ranges, shared prefixes, names that are made of others and totals,
/// unless the options vouch for the names. Notes the agents who are only listed alone.
void review_names(ListDraft& list, const ReadOptions& options);

}  // namespace coalix::detail
