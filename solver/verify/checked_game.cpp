#include "verify/checked_game.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <limits>

#include "model/pair_weights.hpp"
#include "model/wide_list.hpp"

namespace coalix::reference {

CheckedGame::CheckedGame(const Game& game, const VerifyOptions& options)
    : source_(detail::GameAccess::source(game)),
      names_(game.names()),
      options_(options),
      sense_(options.minimize ? detail::Sense::minimize : detail::Sense::maximize),
      rules_(names_, options) {}

CheckedGame::CheckedGame(const CheckedGame& other, const VerifyOptions& options)
    : source_(other.source_),
      names_(other.names_),
      options_(options),
      sense_(other.sense_),
      rules_(names_, options) {}

double CheckedGame::checked(std::span<const int> coalition, double given,
                            std::optional<std::size_t> line) const {
  const double value = sign_of(sense_) * given;
  if (value < detail::kInfinity) return value;
  throw InputError(
      fmt::format("{}the value of {} is {}; give it a number, or {} to forbid the coalition",
                  line ? fmt::format("line {}: ", *line) : "", spell(coalition),
                  std::isnan(value) ? "NaN" : fmt::to_string(given), turned(kForbidden)));
}

double CheckedGame::value(const MemberList& coalition) const {
  if (source_.wide_list() == nullptr && !goes_by_members()) return value(mask_of(coalition));
  if (rules_.objection(coalition)) return kForbidden;
  if (goes_by_members()) {
    return checked(coalition, source_.value_of(coalition, detail::Sense::maximize));
  }
  const auto rows = source_.wide_list()->columns().all();
  double best = kForbidden;
  for (const detail::Column row :
       std::ranges::equal_range(rows, std::span(coalition), std::ranges::lexicographical_compare,
                                &detail::Column::members)) {
    best = std::max(best, checked(row.members, row.value, row.id));
  }
  return best;
}

double CheckedGame::value(Mask coalition) const {
  if (!rules_.allows(coalition)) return kForbidden;
  const double value = source_.value(coalition, sense_);
  if (value < detail::kInfinity) return value;
  return checked(members_of(coalition), turned(value), source_.line(coalition, sense_));
}

Wide CheckedGame::magnitude(const MemberList& coalition) const {
  const detail::PairWeights* pairs = source_.pair_weights();
  if (pairs == nullptr) return std::abs(value(coalition));
  Wide sum = 0;
  for (std::size_t i = 0; i < coalition.size(); ++i) {
    for (std::size_t j = i; j < coalition.size(); ++j) {
      sum += std::abs(pairs->weight(coalition[i], coalition[j])) / pairs->divisor();
    }
  }
  return sum;
}

bool CheckedGame::goes_by_members() const {
  return source_.wide_list() == nullptr && (source_.is_wide() || source_.is_costly());
}

bool CheckedGame::has_whole_weights() const {
  const detail::PairWeights* pairs = source_.pair_weights();
  if (pairs == nullptr) return false;
  for (int a = 0; a < agents(); ++a) {
    for (int b = 0; b <= a; ++b) {
      if (!is_whole(pairs->weight(a, b))) return false;
    }
  }
  return true;
}

// Doubles are evenly spaced below the least normal one.
Wide CheckedGame::rounding(Wide magnitude) const {
  return 4 * agents() * 0x1p-53L * std::max<Wide>(magnitude, std::numeric_limits<double>::min());
}

std::string CheckedGame::spell(std::span<const int> coalition) const {
  std::vector<std::string_view> members;
  for (const int agent : coalition) members.emplace_back(names_[agent]);
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace coalix::reference
