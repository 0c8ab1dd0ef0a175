#include "io/cells/name_review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/name_ranges.hpp"
#include "io/cells/name_shapes.hpp"
#include "io/cells/names.hpp"
#include "io/cells/strings.hpp"

namespace coalix::detail {
namespace {

/// Pairs of names.
using Doubts = std::vector<std::pair<int, int>>;

/// Finds names by their outlines, of which it keeps only the hashes.
class ByOutline {
 public:
  explicit ByOutline(const std::vector<std::string>& names)
      : names_(names), agents_(names.size()) {}

  /// Returns an earlier one that has the same outline, if there is any.
  std::optional<int> add(int agent) {
    const bool is_new = agents_.emplace(boost::hash_value(outline(names_[agent])), agent).second;
    return is_new ? std::nullopt : find(names_[agent]);
  }

  [[nodiscard]] std::optional<int> find(std::string_view name) const {
    const std::string wanted = outline(name);
    const auto found = agents_.find(boost::hash_value(wanted));
    const bool is_same = found != agents_.end() && outline(names_[found->second]) == wanted;
    return is_same ? std::optional(found->second) : std::nullopt;
  }

 private:
  const std::vector<std::string>& names_;
  boost::unordered_flat_map<std::size_t, int> agents_;
};

void ask_unless_told_apart(const ListDraft& list, const Doubts& doubts, std::string_view noun,
                           std::string_view other_mend) {
  if (doubts.empty()) return;
  using Kind = std::pair<std::string, std::string>;
  const auto kind_of = [&](int name, int other) {
    return Kind(std::minmax({shape_of(list.names[name]), shape_of(list.names[other])}));
  };
  std::vector<std::vector<int>> twins(list.names.size());
  for (const auto& [name, other] : doubts) twins[name].push_back(other);
  std::set<Kind> settled;
  std::vector<std::size_t> last_entry(list.names.size(), list.entries.size());
  for (std::size_t i = 0; i < list.entries.size(); ++i) {
    for (const int agent : list.members_of(i)) last_entry[agent] = i;
    for (const int agent : list.members_of(i)) {
      std::erase_if(twins[agent], [&](int twin) {
        if (last_entry[twin] == i) settled.insert(kind_of(agent, twin));
        return last_entry[twin] == i;
      });
    }
  }
  const auto open = std::ranges::find_if(doubts, [&](const auto& pair) {
    return !settled.contains(kind_of(pair.first, pair.second));
  });
  if (open == doubts.end()) return;
  const KeyText other = first_use(list, open->second);
  first_use(list, open->first)
      .fail(fmt::format("and {} on line {} could be one {} or two; spell it in one way throughout, "
                        "or if they are two, {}",
                        quote(other.text), other.line, noun, other_mend));
}

ByOutline checked_outlines(const ListDraft& list, std::string_view noun,
                           std::string_view other_mend) {
  ByOutline agents(list.names);
  Doubts doubts;
  for (int agent = 0; agent < std::ssize(list.names); ++agent) {
    if (const std::optional<int> first = agents.add(agent)) doubts.emplace_back(agent, *first);
  }
  ask_unless_told_apart(list, doubts, noun, other_mend);
  return agents;
}

bool is_noun(std::string_view word) {
  const Role role = role_of(word);
  return role == Role::bundle || role == Role::coalition;
}

/// In "Lots 1, 2" the first name may be "Lot 1" elsewhere, and the second "Lot 2" or "L2".
Doubts shared_prefixes(const ListDraft& list, const ByOutline& agents) {
  const bool has_numbers = std::ranges::any_of(list.names, is_digits);
  const bool has_initials = std::ranges::any_of(list.names, [](std::string_view name) {
    return name.size() > 1 && !is_digit(name.front()) && is_digits(name.substr(1));
  });
  Doubts doubts;
  for (int agent = 0; agent < std::ssize(list.names); ++agent) {
    const auto suspect = [&](std::string_view name) {
      const int other = agents.find(name).value_or(agent);
      if (other != agent) doubts.emplace_back(agent, other);
    };
    const std::string_view name = list.names[agent];
    const std::size_t start =
        has(name, ' ') ? name.rfind(' ') + 1 : std::ranges::find_if(name, is_digit) - name.begin();
    if (start == 0 || start >= name.size()) continue;
    std::string_view prefix = trim(name.substr(0, start));
    const std::string_view label = name.substr(start);
    if (label.starts_with('(') && is_digits(label.substr(1, label.size() - 2))) suspect(prefix);
    const bool is_counted = is_digits(label);
    if (!is_counted && label.size() > 1 && !is_noun(prefix)) continue;
    if (has_initials && is_noun(prefix)) suspect(fmt::format("{}{}", prefix.front(), label));
    if (has_numbers || !is_counted) suspect(label);
    if (skip_suffix(prefix, "s") || skip_suffix(prefix, "S")) {
      suspect(fmt::format("{}{}", prefix, label));
    }
  }
  return doubts;
}

/// Like "Ada & Ben", where those are names too. Round a word, one of them is enough.
bool is_compound(std::string_view name, const ByOutline& agents) {
  const auto is_plain = [](char c) { return is_lower(c) || is_upper(c) || is_digit(c); };
  if (std::ranges::all_of(name, is_plain)) return false;
  if (has_any(name, "\t\r\n")) return true;
  const std::string start = lower_case(name.substr(0, 11));
  if (start == "all except " || start.starts_with("all but ")) return true;
  const auto is_name = [&](std::string_view piece) {
    return !trim(piece).empty() && agents.find(piece).has_value();
  };
  constexpr auto kMarks = std::to_array<std::string_view>(
      {" and ", " & ", " + ", " / ", "&", "+", ";", "|", "/", "-", " ", "\u3001", "\uFF0C"});
  return std::ranges::any_of(kMarks, [&](std::string_view mark) {
    const std::size_t first =
        has(name, mark[mark.size() / 2]) ? name.find(mark) : std::string_view::npos;
    if (first == std::string_view::npos || (mark == "-" && has_any(name, "0123456789"))) {
      return false;
    }
    const auto ends_in_name = [&] { return is_name(name.substr(name.rfind(mark) + mark.size())); };
    return is_name(name.substr(0, first)) ? mark.size() > 1 || ends_in_name()
                                          : mark.size() > 1 && ends_in_name();
  });
}

void review_loners(ListDraft& list, const ReadOptions& options) {
  std::vector<bool> has_company(list.names.size());
  std::size_t alone = has_company.size();
  for (std::size_t i = 0; i < list.entries.size() && alone > 0; ++i) {
    if (list.members_of(i).size() < 2) continue;
    for (const int agent : list.members_of(i)) {
      alone -= has_company[agent] ? 0 : 1;
      has_company[agent] = true;
    }
  }
  const bool any_has_company = alone < has_company.size();
  std::vector<int> loners;
  for (int agent = 0; agent < std::ssize(list.names); ++agent) {
    if (has_company[agent]) continue;
    loners.push_back(agent);
    const std::string& name = list.names[agent];
    const bool is_grand_coalition = name == "N" && any_has_company && !options.goods;
    if (!is_summary_label(name) && !is_grand_coalition) continue;
    first_use(list, agent)
        .fail(fmt::format("looks like a row of totals, or a word for all the {0}s; remove it or "
                          "list them, or if it is one {0}, give {1}",
                          options.noun(), option_name("names")));
  }
  if (loners.empty() || !any_has_company || options.goods) return;
  list.notes.push_back(fmt::format("these agents are only listed alone: {}",
                                   format_some_agents(loners, list.names)));
}

}  // namespace

bool is_summary_label(std::string_view name) {
  constexpr std::string_view kTotals =
      "|total|totals|subtotal|subtotals|sum|average|mean|summe|gesamt|";
  const std::vector<std::string> words = words_in(name);
  return (!words.empty() &&
          (is_among(words.front(), kTotals) || is_among(words.back(), kTotals))) ||
         is_among(plain_heading(name),
                  "|all|alllots|allitems|allgoods|everyone|everything|grandcoalition|overall|avg|"
                  "median|\u03C3|\u2211|");
}

void check_spellings(const ListDraft& list, std::string_view noun, std::string_view other_mend) {
  checked_outlines(list, noun, other_mend);
}

void review_names(ListDraft& list, const ReadOptions& options) {
  if (!options.names.empty() || options.keys == KeyStyle::mask) return;
  review_loners(list, options);
  if (options.keys == KeyStyle::names) return;
  const std::string_view noun = options.noun();
  const std::string mend = options.goods || options.keys
                               ? fmt::format("name all the {}s with {}", noun, option_name("names"))
                               : "give " + option_with("keys", "names");
  const ByOutline agents = checked_outlines(list, noun, mend);
  options.poll();
  check_ranges(list, noun, mend);
  for (int agent = 0; agent < std::ssize(list.names); ++agent) {
    if (!is_compound(list.names[agent], agents)) continue;
    first_use(list, agent)
        .fail(fmt::format("could be one {} or several; separate members in one way throughout, or "
                          "if it is one, {}",
                          noun, mend));
  }
  options.poll();
  ask_unless_told_apart(list, shared_prefixes(list, agents), noun, mend);
}

}  // namespace coalix::detail
