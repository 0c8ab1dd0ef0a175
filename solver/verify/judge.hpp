// How the checks of games and of auctions come to their verdicts.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "verify/checked_game.hpp"
#include "verify/verify.hpp"

namespace coalix::reference {

/// The claim is false. The message says why.
struct Refuted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Something can be neither proved nor refuted, and the message says why.
struct PastLimits : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A solver rounds too, so a claim is refuted only by this many times the rounding that a proof
/// allows. What lies between is left unproved.
constexpr int kBenefitOfDoubt = 4;

/// Runs check(verdict), which may throw Refuted.
template <class Check>
Verdict judge(Check check) {
  Verdict verdict;
  try {
    check(verdict);
  } catch (const Refuted& refuted) {
    verdict.conclusion = Conclusion::wrong;
    verdict.message = fmt::format("wrong: {}", refuted.what());
  }
  return verdict;
}

/// Runs a check of the payoffs or the payments. If it is past its limits, no proof of the optimum
/// proves the whole result.
template <class Check>
void check_also(Verdict& verdict, std::string_view what, Check check) try {
  check();
} catch (const PastLimits& reason) {
  verdict.findings.push_back(fmt::format("Its {} are not proved: {}.", what, reason.what()));
  if (verdict.conclusion != Conclusion::optimal) return;
  verdict.conclusion = Conclusion::valid;
  verdict.message += fmt::format(", but its {} are not proved", what);
}

inline std::string say_proved(bool exactly, std::string_view means) {
  return fmt::format("optimal, proved {} by {}", exactly ? "exactly" : "up to double rounding",
                     means);
}

inline std::string say_unproved(std::optional<UpperBound> ceiling, Wide value,
                                std::string_view means) {
  if (!ceiling) return "valid, but not proved optimal";
  return fmt::format("valid, and within {} of the optimum by {}, but not proved optimal",
                     static_cast<double>(ceiling->most - value), means);
}

}  // namespace coalix::reference
