// CSV with a column for each agent, in which a 1 ticks the coalition's members.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/csv_columns.hpp"
#include "io/csv_records.hpp"
#include "io/list_draft.hpp"
#include "io/name_index.hpp"

namespace coalix::detail {

/// Whether most of a column's cells that are filled say yes or no.
bool holds_ticks(std::span<const Record> rows, std::size_t column);

/// Whether a heading is that of an auction's records, such as "round" or "won", and no good's.
bool is_bookkeeping(std::string_view heading);

/// Whether the rows under this header have a column for each agent, beside that of the values.
bool has_tick_columns(const Record& header, std::size_t value, std::span<const Record> rows,
                      const ReadOptions& options);

/// Collects the ticks. Only the whole file shows which columns are agents'.
class TickColumns {
 public:
  /// Both must outlive it, and so must the rows' text.
  TickColumns(const CsvColumns& columns, const ReadOptions& options);

  void add(const Record& row);

  /// The names, the entries and any notes. Throws InputError for a column that is in doubt.
  ListDraft finish() &&;

 private:
  struct Contents {
    /// Up for each 0 or 1, and down for each cell that holds something else.
    std::ptrdiff_t votes = 0;
    std::optional<KeyText> first_stray;
    bool only_counts = true;
  };

  [[nodiscard]] bool is_agent(std::size_t column, const NameIndex& roster) const;

  const CsvColumns& columns_;
  const ReadOptions& options_;
  std::vector<Contents> contents_;
  /// Its members are columns.
  ListDraft ticked_;
};

}  // namespace coalix::detail
