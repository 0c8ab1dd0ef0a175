// What every format of list is read into, and the game that is made of it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/read.hpp"

namespace coalix::detail {

/// The most agents that a file may name.
constexpr int kMaxListedAgents = 1'000'000;

/// A list's entries in the file's order, empty coalitions and repeats included.
struct ListDraft {
  struct EntryEnd {
    std::size_t end = 0;  ///< of its members
    std::size_t line = 0;
  };

  std::vector<std::string> names;
  /// Indices into `names`, for one entry after another. None comes twice in an entry.
  std::vector<int> members = {};
  std::vector<EntryEnd> entries = {};
  /// One for each entry.
  std::vector<double> values = {};
  std::vector<std::string> notes = {};
  /// In an auction: the units of each member, as far as any is not 1.
  std::vector<int> counts = {};

  [[nodiscard]] int count(std::size_t place) const {
    return place < counts.size() ? counts[place] : 1;
  }

  /// For the last member.
  void count_last(int units) {
    if (units == 1) return;
    counts.resize(members.size(), 1);
    counts.back() = units;
  }

  /// Makes an entry of the members who were added since the last one.
  void end_entry(std::size_t line) { entries.push_back({members.size(), line}); }

  [[nodiscard]] std::span<const int> members_of(std::size_t entry) const {
    const std::size_t start = entry == 0 ? 0 : entries[entry - 1].end;
    return std::span(members).subspan(start, entries[entry].end - start);
  }
};

/// `format` starts the description. Throws InputError if the list is too wide for `missing`.
Reading finish_list(ListDraft list, std::string_view format, Missing missing);

}  // namespace coalix::detail
