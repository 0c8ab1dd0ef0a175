#include "io/list_review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <coalix/error.hpp>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/name_index.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kMostNamed = 10;

bool is_compound(std::string_view name, const NameSet& names) {
  constexpr std::array<std::string_view, 7> kMarks{"&", "+", ";", "|", "/", " and ", " "};
  return std::ranges::any_of(kMarks, [&](std::string_view mark) {
    const std::size_t first = name.find(mark);
    return first != std::string_view::npos && names.contains(trim(name.substr(0, first))) &&
           names.contains(trim(name.substr(name.rfind(mark) + mark.size())));
  });
}

/// What is left of a name without its case, its width, a final full stop, and the choice between
/// an accented Latin letter and a letter followed by an accent.
std::u32string outline(std::string_view name) {
  constexpr char32_t kAccented = U'\u00C0';
  skip_suffix(name, ".");
  std::u32string letters;
  for (char32_t code : boost::nowide::utf::convert_string<char32_t>(name.begin(), name.end())) {
    if (code >= 0xFF01 && code <= 0xFF5E) code -= 0xFF01 - U'!';
    if (code >= U'A' && code <= U'Z') code += U'a' - U'A';
    const bool accent = code >= 0x300 && code < 0x370 && !letters.empty();
    if (accent) letters.pop_back();
    letters += accent || (code >= 0xC0 && code < 0x250) ? kAccented : code;
  }
  return letters;
}

std::size_t first_line_of(const ListDraft& list, int agent) {
  const std::size_t place = std::ranges::find(list.members, agent) - list.members.begin();
  return std::ranges::upper_bound(list.entries, place, {}, &ListDraft::EntryEnd::end)->line;
}

void review_loners(ListDraft& list) {
  enum class Seen : std::uint8_t { never, alone, in_company };
  std::vector<Seen> seen(list.names.size());
  for (std::size_t i = 0; i < list.entries.size(); ++i) {
    const std::span<const int> members = list.members_of(i);
    const Seen here = members.size() > 1 ? Seen::in_company : Seen::alone;
    for (const int agent : members) seen[agent] = std::max(seen[agent], here);
  }
  std::vector<int> loners;
  for (int agent = 0; std::cmp_less(agent, seen.size()); ++agent) {
    if (seen[agent] != Seen::alone) continue;
    loners.push_back(agent);
    if (is_summary_label(list.names[agent])) {
      throw InputError(fmt::format(
          "line {}: {} looks like a row of totals; remove it, or if it is an agent, give {}",
          first_line_of(list, agent), quote(list.names[agent]), option_name("names")));
    }
  }
  if (!loners.empty() && std::ranges::count(seen, Seen::in_company) > 0) {
    list.notes.push_back(fmt::format("these agents are only listed alone: {}",
                                     format_some_agents(loners, list.names)));
  }
}

}  // namespace

bool is_summary_label(std::string_view name) {
  constexpr std::array<std::string_view, 6> kLabels{"total", "grand total", "subtotal",
                                                    "sum",   "average",     "mean"};
  skip_suffix(name, ":");
  return std::ranges::count(kLabels, lower_case(name)) > 0;
}

void note_alike_names(const std::vector<std::string>& names, std::vector<std::string>& notes,
                      std::string_view noun) {
  boost::unordered_flat_map<std::size_t, std::string_view> first_spellings(names.size());
  for (std::size_t noted = 0; const std::string& name : names) {
    const std::u32string letters = outline(name);
    const auto [first, is_new] = first_spellings.emplace(boost::hash_value(letters), name);
    if (is_new || outline(first->second) != letters) continue;
    notes.push_back(
        fmt::format("{} and {} were read as two {}s", quote(first->second), quote(name), noun));
    if (++noted == kMostNamed) return;
  }
}

void check_no_compound(const ListDraft& list, const ReadOptions& options) {
  const NameSet names(list.names.begin(), list.names.end(), list.names.size());
  for (int agent = 0; const std::string& name : list.names) {
    if (is_compound(name, names)) {
      throw InputError(fmt::format(
          "line {}: {} could be one {} or several; separate members in one way throughout, "
          "or if it is one, give {}",
          first_line_of(list, agent), quote(name), options.noun(),
          options.goods ? option_name("names") : option_with("keys", "names")));
    }
    ++agent;
  }
}

std::string comment_note(const KeyText& row) {
  return fmt::format("line {}: skipped {} as a comment, like every row that starts with '# '",
                     row.line, quote(row.text));
}

void review_agents(ListDraft& list, const ReadOptions& options) {
  if (!options.names.empty()) return;
  if (!options.keys) check_no_compound(list, options);
  options.poll();
  review_loners(list);
  note_alike_names(list.names, list.notes);
  options.poll();
}

}  // namespace coalix::detail
