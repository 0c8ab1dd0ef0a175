#include "io/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <tuple>

#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

std::string spaced_plainly(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    if (!skip_prefix(name, " ") && !skip_prefix(name, kNoBreakSpace)) {
      plain += name.front();
      name.remove_prefix(1);
    } else if (!plain.ends_with(' ')) {
      plain += ' ';
    }
  }
  return plain;
}

}  // namespace

void Key::fail(std::string_view problem) const {
  throw InputError(fmt::format("line {}: {} {}", line, quote(text), problem));
}

Roster::Roster(const std::vector<std::string>& declared, int most_agents)
    : closed_(!declared.empty()), most_agents_(most_agents) {
  for (const std::string& name : declared) add(name);
}

Roster::Final Roster::finish() const {
  Final roster{names_, {}};
  if (!closed_ && std::ranges::all_of(names_, is_digits)) {
    std::ranges::sort(roster.names, {},
                      [](const std::string& name) { return std::tuple(name.size(), name); });
  }
  for (const std::string& name : names_) {
    roster.place.push_back(
        static_cast<int>(std::ranges::find(roster.names, name) - roster.names.begin()));
  }
  return roster;
}

int Roster::add(std::string_view name) {
  const int agent = static_cast<int>(names_.size());
  names_.emplace_back(name);
  agents_.emplace(name, agent);
  return agent;
}

int Roster::admit(std::string_view name, const Key& key) {
  if (name.empty()) key.fail("has an empty name between its separators");
  // A name typed with a no-break space or two spaces is still that name.
  const auto same = std::ranges::find(names_, spaced_plainly(name), spaced_plainly);
  if (same != names_.end()) return agents_[name] = static_cast<int>(same - names_.begin());
  if (closed_) key.fail(fmt::format("names {}, who is not in --names", quote(name)));
  const auto count = [&](std::string_view marks) {
    return std::ranges::count_if(name, [&](char c) { return has(marks, c); });
  };
  if (count("{[(") != count("}])")) key.fail("has brackets that do not match");
  if (names_.size() == most_agents_) {
    key.fail(fmt::format("brings the agents to more than {}, which is the limit", most_agents_));
  }
  return add(name);
}

}  // namespace coalix::detail
