// A table with a coalition on each row.
#include <fmt/format.h>

#include "io/formats/formats.hpp"
#include "io/formats/list_rows.hpp"

namespace coalix::detail {

Reading read_csv(const Text& text, const ReadOptions& options) {
  CellTable table(text, CellTable::Style::list, rate_list_row);
  ListRows rows(table, options);
  const ListLayout& layout = rows.layout;
  std::string columns = "a 0/1 column an agent beside " + rows.heading(layout.value);
  if (layout.members) {
    columns =
        fmt::format("columns {} and {}", rows.heading(*layout.members), rows.heading(layout.value));
  }
  ListDraft list = rows.read([](const Record&) { return true; });
  rows.keys = std::vector<KeyText>();
  Reading reading = finish_list(std::move(list),
                                fmt::format("{} with {}", kind_of_table(text),
                                            layout.header.cells.empty() ? "no header" : columns),
                                options.missing.value_or(Missing::forbid));
  reading.sense_in_doubt = doubt_of_sense(layout.header.key(layout.value));
  return reading;
}

}  // namespace coalix::detail
