// What the command line can ask for. Each `run` returns the exit code.
#pragma once

#include <coalix/bench.hpp>
#include <coalix/sell.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/named_rules.hpp"
#include "io/read.hpp"
#include "job.hpp"
#include "terminal.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::cli {

/// A generated game.
struct Recipe {
  std::string name;
  int agents = 0;
  std::uint64_t seed = 1;
};

struct GameArgument {
  /// Exactly one of these two is set.
  std::optional<std::string> path;
  std::optional<Recipe> recipe;
  detail::ReadOptions reading;
};

struct SolveCommand {
  GameArgument game;
  detail::NamedRules rules;
  Options options;
  bool json = false;
  bool quiet = false;
  /// The file has a game in each row. There is then a path, and no rule but `minimize`.
  bool batch = false;
  /// The file that -o names.
  std::optional<std::string> output;
  /// The file of a partition: to begin from, or else the one to share.
  std::optional<std::string> start;
  /// It is `share`, and solves nothing.
  bool only_shares = false;
};

struct VerifyCommand {
  GameArgument game;
  std::string result;
  detail::NamedRules rules;
  /// With 0 threads, one for each core.
  reference::VerifyOptions options{.threads = 0};
  bool json = false;
  bool quiet = false;
};

struct AuctionArgument {
  std::string path;
  detail::ReadOptions reading;
  std::optional<std::string> goods_file;
  /// As they were typed.
  std::vector<std::string> max_units;
};

struct AuctionCommand {
  AuctionArgument auction;
  AuctionOptions options;
  bool json = false;
  bool quiet = false;
  /// The file that -o names.
  std::optional<std::string> output;
  std::optional<std::string> start;
};

struct SellCommand {
  AuctionArgument auction;
  SellOptions options;
  /// As they were typed.
  std::vector<std::string> left;
  bool json = false;
  bool quiet = false;
  /// The file that -o names.
  std::optional<std::string> output;
};

struct VerifyAuctionCommand {
  AuctionArgument auction;
  std::string result;
  /// Without it, the result says.
  std::optional<double> reserve;
  reference::AuctionCheckOptions options;
  bool json = false;
  bool quiet = false;
};

struct GenerateCommand {
  Recipe recipe;
  /// Set for an auction, whose goods are the recipe's agents.
  std::optional<int> bidders;
  std::string path;
  std::optional<std::string> goods_path;
  bool quiet = false;
};

struct BenchCommand {
  /// Without a file, the generator makes a game of each size.
  std::optional<std::string> path;
  detail::ReadOptions reading;
  std::string generator = "uniform";
  std::vector<int> sizes;
  std::uint64_t seed = 1;
  BenchOptions options;
  bool maximize = false;
  std::string folder = "coalix-bench";
  bool quiet = false;
};

struct InfoCommand {
  bool json = false;
};

/// Help, or the version.
struct PrintCommand {
  std::string text;
};

using Command =
    std::variant<SolveCommand, AuctionCommand, SellCommand, VerifyCommand, VerifyAuctionCommand,
                 GenerateCommand, BenchCommand, InfoCommand, PrintCommand>;

/// Throws InputError for bad usage.
Command parse_arguments(int argc, const char* const* argv);

int run(const SolveCommand& command, Notes& notes, Job& job);
int run(const AuctionCommand& command, Notes& notes, Job& job);
int run(const SellCommand& command, Notes& notes, Job& job);
int run(const VerifyCommand& command, Notes& notes);
int run(const VerifyAuctionCommand& command, Notes& notes);
int run(const GenerateCommand& command, Notes& notes);
int run(const BenchCommand& command, Notes& notes);
int run(const InfoCommand& command, Notes& notes);
int run(const PrintCommand& command, Notes& notes);

constexpr int kExitOurFault = 1;
constexpr int kExitBadInput = 2;
constexpr int kExitNotProved = 4;
constexpr int kExitWrong = 6;
constexpr int kExitInterrupted = 130;

constexpr int exit_code(Status status) {
  switch (status) {
    case Status::optimal: return 0;
    case Status::infeasible: return 3;
    case Status::time_limit:
    case Status::gap_limit: return kExitNotProved;
    case Status::memory_limit:
    case Status::no_device: return 5;
    case Status::interrupted: return kExitInterrupted;
  }
  return kExitOurFault;
}

}  // namespace coalix::cli
