// A column for each agent, in which a mark ticks the members.
#pragma once

#include "io/cells/records.hpp"
#include "io/list_draft.hpp"

namespace coalix::detail {

/// Whether a cell says yes, if it says either.
std::optional<bool> tick_in(std::string_view cell);

/// Up for each cell of a column that says yes or no, and down for each that holds something else.
int tick_votes(Records rows, std::size_t column);

/// Collects the ticks. Only the whole file shows which columns are agents'.
class TickColumns {
 public:
  /// A column without a heading is passed over. The options and the rows' text must outlive it.
  TickColumns(Record header, const ReadOptions& options);

  void add(const Record& row);

  /// The names, the entries and any notes. Throws InputError for a column that is in doubt.
  ListDraft finish() &&;

 private:
  struct Contents {
    std::ptrdiff_t votes = 0;
    std::size_t strays = 0;
    std::optional<KeyText> first_stray;
    bool only_counts = true;
    bool one_kind_of_stray = true;
    /// Whether it is a declared good's.
    bool counts_units = false;
  };

  [[nodiscard]] bool is_agent(std::size_t column) const;
  /// `agent_of` has an agent for each column, or -1.
  [[nodiscard]] ListDraft entries_by(std::span<const int> agent_of) const;
  [[nodiscard]] std::string choose_them() const;

  Record header_;
  const ReadOptions& options_;
  std::vector<Contents> contents_;
  /// Its members are columns, and the complements of those that have an x.
  ListDraft ticked_;
  /// Beside check marks, an x says no.
  bool has_check_marks_ = false;
};

/// Throws InputError for an agent whose column may be a flag: it is set in every row, or adds
/// nothing to columns that have each coalition once.
void check_no_flag(const ListDraft& list, std::size_t header_line);

}  // namespace coalix::detail
