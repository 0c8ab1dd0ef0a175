#include "io/list_review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>

#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

bool is_compound(std::string_view name, const std::vector<std::string>& names) {
  const auto is_agent = [&](std::string_view part) {
    return std::ranges::count(names, trim(part)) > 0;
  };
  constexpr std::array<std::string_view, 7> kMarks{"&", "+", ";", "|", "/", " and ", " "};
  return std::ranges::any_of(kMarks, [&](std::string_view mark) {
    const std::size_t first = name.find(mark);
    return first != std::string_view::npos && is_agent(name.substr(0, first)) &&
           is_agent(name.substr(name.rfind(mark) + mark.size()));
  });
}

}  // namespace

bool is_summary_label(std::string_view name) {
  constexpr std::array<std::string_view, 6> kLabels{"total", "grand total", "subtotal",
                                                    "sum",   "average",     "mean"};
  skip_suffix(name, ":");
  return std::ranges::count(kLabels, lower_case(name)) > 0;
}

void note_alike_names(const std::vector<std::string>& names, std::vector<std::string>& notes) {
  for (auto name = names.begin(); name != names.end(); ++name) {
    const auto alike = std::ranges::find(names.begin(), name, lower_case(*name), lower_case);
    if (alike != name) {
      notes.push_back(
          fmt::format("{} and {} were read as two agents", quote(*alike), quote(*name)));
    }
  }
}

void check_no_compound(std::span<const Listing> listings, const std::vector<std::string>& names) {
  for (int agent = 0; const std::string& name : names) {
    if (is_compound(name, names)) {
      const auto use = std::ranges::find_if(
          listings, [&](const Listing& listing) { return contains(listing.coalition, agent); });
      throw InputError(fmt::format(
          "line {}: {} could be one agent or several; separate members in one way throughout, "
          "or if it is one, give --keys names",
          use->line, quote(name)));
    }
    ++agent;
  }
}

void review_agents(std::span<const Listing> listings, const std::vector<std::string>& names,
                   std::vector<std::string>& notes) {
  Mask in_company = 0;
  for (const Listing& listing : listings) {
    if (size_of(listing.coalition) > 1) in_company |= listing.coalition;
  }
  Mask loners = 0;
  for (const Listing& listing : listings) {
    if ((listing.coalition & ~in_company) == 0) continue;
    loners |= listing.coalition;
    if (const std::string& name = names[lowest_agent(listing.coalition)]; is_summary_label(name)) {
      throw InputError(fmt::format(
          "line {}: {} looks like a row of totals; remove it, or if it is an agent, give --names",
          listing.line, quote(name)));
    }
  }
  if (loners != 0 && in_company != 0) {
    notes.push_back(
        fmt::format("these agents are only listed alone: {}", format_coalition(loners, names)));
  }
  note_alike_names(names, notes);
}

std::uint64_t review_coalitions(std::span<const Listing> listings,
                                const std::vector<std::string>& names,
                                std::vector<std::string>& notes) {
  std::uint64_t different = 0;
  std::uint64_t repeats = 0;
  const Listing* repeat = nullptr;
  const Listing* empty = nullptr;
  for (std::size_t i = 0; i < listings.size(); ++i) {
    if (listings[i].coalition == 0) {
      if (listings[i].value != 0) empty = &listings[i];
    } else if (i == 0 || listings[i].coalition != listings[i - 1].coalition) {
      ++different;
    } else if (repeats++ == 0) {
      repeat = &listings[i];
    }
  }
  if (empty != nullptr) {
    notes.push_back(fmt::format("line {}: the empty coalition's value, {}, was ignored",
                                empty->line, empty->value));
  }
  if (repeat != nullptr) {
    notes.push_back(fmt::format("line {}: {} is listed again ({} in all); the better value counts",
                                repeat->line, format_coalition(repeat->coalition, names),
                                format_count(repeats, "repeat")));
  }
  return different;
}

}  // namespace coalix::detail
