#pragma once

#include <coalix/api.hpp>
#include <coalix/game.hpp>
#include <coalix/layouts/runner.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coalix {

enum class Device : std::uint8_t { automatic, cpu, gpu };

enum class Method : std::uint8_t {
  automatic,  ///< Prunes for as long as that promises to beat the DP.
  dp,         ///< The dynamic program over all subsets.
  prune,      ///< Prices the agents, and searches the coalitions that prices cannot rule out.
  mip,        ///< HiGHS's branch and cut, on a list of coalitions or bids.
  evolve,     ///< A heuristic alone. It goes on until a limit, or until it meets the bound.
};

/// How to share out the optimum among the agents.
enum class Payoffs : std::uint8_t {
  none,
  core,     ///< Each coalition's value, so that the most that any would gain by leaving is least.
  shapley,  ///< Each coalition's value, by the Shapley value of its own subgame.
  /// Likewise the core's, but then the second most is least, and so on.
  nucleolus,
};

enum class Status : std::uint8_t {
  optimal,       ///< Proved: exactly for integers, otherwise up to double rounding.
  infeasible,    ///< Every partition holds a forbidden coalition.
  time_limit,    ///< The result holds the best partition so far, and a bound.
  interrupted,   ///< The progress callback returned false. Otherwise as `time_limit`.
  memory_limit,  ///< The message says what is needed and what there is.
  no_device,     ///< A GPU was asked for, and the message says why there is none.
  gap_limit,     ///< The bound is as near to the value as `gap` asks. Otherwise as `time_limit`.
};

struct Progress {
  /// The share of the planned work that is done. It drops if near-ties call for another round.
  double fraction = 0;
  double seconds = 0;
  std::optional<double> seconds_left = {};
  /// The best so far and the bound, as a result would have them. NaN while they are unknown.
  double value = std::numeric_limits<double>::quiet_NaN();
  double bound = std::numeric_limits<double>::quiet_NaN();
};

/// Each coalition has from `least` to `most` of these agents.
struct Quota {
  std::vector<int> agents = {};
  int least = 0;
  int most = std::numeric_limits<int>::max();
  /// For messages, such as "role=lead".
  std::string name = {};
};

struct Options {
  /// Treat the values as costs.
  bool minimize = false;
  Method method = Method::automatic;
  Device device = Device::automatic;
  /// CPU threads, up to 1024. With 0, one for each core that the process may use.
  int threads = 0;
  /// In seconds.
  double time_limit = std::numeric_limits<double>::infinity();
  /// Called on the thread that called `solve`, up to 20 times a second. Return false to cancel.
  std::function<bool(const Progress&)> progress = {};
  /// Asks for the DP on this layout. It then runs even if the first pass proves the optimum.
  std::optional<LayoutRunner> layout = {};
  /// Limits on the members of a coalition, and on the number of coalitions.
  std::optional<int> max_size = {};
  std::optional<int> min_size = {};
  std::optional<int> max_coalitions = {};
  std::optional<int> min_coalitions = {};
  /// Groups of agents who must share a coalition.
  std::vector<std::vector<int>> together = {};
  /// Groups of agents of whom no two may share one.
  std::vector<std::vector<int>> apart = {};
  /// The edges of a graph in which each coalition must be connected.
  std::optional<std::vector<std::pair<int, int>>> connected = {};
  /// Asks for this many of the best partitions, up to 10,000, as `Result::alternatives`.
  std::optional<int> top = {};
  Payoffs payoffs = Payoffs::none;
  /// Says outright what is the default. A file whose values are headed "cost" needs this or
  /// `minimize`.
  bool maximize = false;
  /// Stops once the result's `gap` is no more than this.
  double gap = 0;
  /// A partition to begin from, such as an earlier result's `coalitions`. Only their members count.
  /// The result is never worse.
  std::vector<Coalition> start = {};
  /// For the heuristics. The optimum does not depend on it.
  std::uint64_t random_seed = 1;
  /// Up to 64.
  std::vector<Quota> quota = {};
  /// Estimates Shapley values from so many orders of joining, which `random_seed` chooses.
  std::optional<int> samples = {};
  /// A file in which `solve` saves its progress, and from which it goes on if that is there.
  std::optional<std::filesystem::path> checkpoint = {};
  /// The seconds between two saves. They stretch where saving is slow.
  double checkpoint_every = 60;
};

struct Alternative {
  double value = 0;
  std::vector<Coalition> coalitions;
};

struct Seconds {
  double solve = 0;
  /// The part of `solve` that went into sending a table from the host to the GPU.
  double upload = 0;
};

struct Result {
  Status status = Status::infeasible;
  /// The sum of the coalitions' values, or NaN if no partition is known.
  double value = std::numeric_limits<double>::quiet_NaN();
  /// No partition is better than this. Equal to `value` when optimal, and NaN if unknown.
  double bound = std::numeric_limits<double>::quiet_NaN();
  /// Ordered by their lowest members.
  std::vector<Coalition> coalitions;
  /// What did the work. These are `automatic` and empty if the work never began.
  Method method = Method::automatic;
  Device device = Device::automatic;
  std::string layout;
  Seconds seconds;
  /// Why the status is not `optimal`.
  std::string message;
  /// One for each agent if pricing was done, and otherwise none. No allowed coalition is worth more
  /// than its members' prices, or costs less when minimising, so their sum is a bound too.
  std::vector<double> prices;
  /// With `top`: the best distinct partitions, best first and the optimum included. There are fewer
  /// if no more exist, and they are only the best so far unless the status is `optimal`.
  std::vector<Alternative> alternatives;
  /// With `payoffs`, once the optimum is proved: what each agent gets, or pays when minimising.
  /// Each coalition shares its own value. Empty, with a note, if there are no such payoffs.
  std::vector<double> payoffs;
  /// For the core and the nucleolus: the most that an allowed coalition, other than one that is the
  /// whole partition, would gain by leaving. No payoffs that give each agent what she has alone
  /// make it less. It is −infinity if it has no floor, and NaN if unknown.
  double epsilon = std::numeric_limits<double>::quiet_NaN();
  /// A coalition that would gain that much, if that is more than rounding. Then the outcome is not
  /// stable.
  std::optional<Coalition> blocking = {};
  /// What else there is to know, such as why the payoffs that were asked for do not exist.
  std::vector<std::string> notes = {};
  /// |bound − value| / |value|. It is 0 if they are equal, and NaN if either is unknown.
  double gap = std::numeric_limits<double>::quiet_NaN();
  /// With the payoffs: what each agent has in a coalition of her own, or NaN if she may not.
  std::vector<double> alone = {};
  /// With `samples`: the standard error of each payoff.
  std::vector<double> errors = {};
  /// Of the allowed coalitions, one that would gain most by leaving, and how
  /// much. That may be less than 0. There is none if they are too many to look at.
  std::optional<Coalition> tempted = {};
  double excess = std::numeric_limits<double>::quiet_NaN();
};

/// Finds the partition of the agents whose coalitions' values have the best sum.
/// Throws InputError for a value or an option that is not valid, and DeviceError if the GPU fails.
/// Any number of threads may call it at once.
COALIX_API Result solve(const Game& game, const Options& options = {});

/// Shares out a partition by the options' `payoffs`, and solves nothing. Only its coalitions'
/// members count, and without any all agents are together. The status is `optimal` once the payoffs
/// are found, and `infeasible` if there are none. Throws as `solve` does.
COALIX_API Result share(const Game& game, const Options& options,
                        const std::vector<Coalition>& partition = {});

/// natural, cardinality, readonly, texture, and the default: tiled.
COALIX_API std::vector<LayoutRunner> builtin_layouts();

/// One of those. Throws InputError for any other name.
COALIX_API LayoutRunner builtin_layout(std::string_view name);

/// These give the spellings of the command line: "auto", "gpu", "dp", "time_limit".
COALIX_API std::string_view to_string(Device device);
COALIX_API std::string_view to_string(Method method);
COALIX_API std::string_view to_string(Status status);

/// The library's version, as "major.minor.patch".
COALIX_API std::string_view version();

}  // namespace coalix
