// Checks a result against its game. It shares no code with the solvers, and sees a game only
// through its values.
#pragma once

#include <array>
#include <coalix/solve.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "verify/claim.hpp"

namespace coalix::reference {

/// How much work a check may take.
struct CheckLimits {
  /// The plain DP takes 3^(n−1)/2 steps: a few seconds for this many agents.
  int dp_agents = 20;
  /// A pass reads up to 2^pass_bits values, or a sixteenth of that if it takes them one by one.
  int pass_bits = 36;
  /// Pair weights are searched instead, if a pass would read more than 2^quick_pass_bits values.
  int quick_pass_bits = 24;
  /// Shapley values may take 2^shapley_bits values in all.
  int shapley_bits = 26;
  /// Kohlberg's criterion sorts all coalitions.
  int nucleolus_agents = 22;
  std::uint64_t search_steps = 100'000'000;
};

struct VerifyOptions {
  bool minimize = false;
  /// The rules, as coalix::Options has them. Agents must be the game's, and limits 1 or more.
  std::optional<int> max_size = {};
  std::optional<int> min_size = {};
  std::optional<int> max_coalitions = {};
  std::optional<int> min_coalitions = {};
  std::vector<std::vector<int>> together = {};
  std::vector<std::vector<int>> apart = {};
  std::optional<std::vector<std::pair<int, int>>> connected = {};
  std::vector<Quota> quota = {};
  int threads = 1;
  CheckLimits limits = {};
  /// Called often, on the calling thread, with the share of the present step that is done. It may
  /// throw to stop the check.
  std::function<void(double)> progress = [](double) {};
};

enum class Conclusion : std::uint8_t {
  optimal,     ///< proved; of a claim that only shares, that its payoffs are
  infeasible,  ///< proved
  valid,       ///< nothing was found wrong, and no more was proved
  wrong,
};

constexpr std::string_view to_string(Conclusion conclusion) {
  constexpr std::array kWords{"optimal", "infeasible", "valid", "wrong"};
  return kWords.at(static_cast<std::size_t>(conclusion));
}

struct Verdict {
  Conclusion conclusion = Conclusion::valid;
  /// The conclusion and its reason, to follow "the result is".
  std::string message;
  /// What was established on the way and what was not, a sentence each.
  std::vector<std::string> findings;
  /// The partition's value and the best bound, as the check itself found them.
  std::optional<double> value;
  std::optional<double> bound;
};

/// Throws InputError if the game has a value that is NaN, or an infinity that nothing could beat.
Verdict verify(const Game& game, const Claim& claim, const VerifyOptions& options);

}  // namespace coalix::reference
