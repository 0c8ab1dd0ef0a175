// The options that several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <coalix/coalix.hpp>
#include <memory>
#include <string>
#include <vector>

#include "commands.hpp"
#include "option_types.hpp"

namespace coalix::cli {

struct RecipeOptions {
  CLI::Option* agents;
  CLI::Option* seed;
};

inline RecipeOptions add_recipe_options(CLI::App& app, Recipe& recipe) {
  return {add_number(app, "-n,--agents", recipe.agents, "N", "How many agents to generate"),
          add_number(app, "--seed", recipe.seed, "S", "The generator's seed (default 1)")};
}

inline CLI::Option* add_names(CLI::App& app, std::vector<std::string>& names,
                              const std::string& help) {
  const auto set = [&](const std::string& list) { names = split_list("--names", list); };
  return app.add_option_function<std::string>("--names", set, help)->type_name("a,b,c");
}

inline CLI::Option* add_encoding(CLI::App& app, detail::ReadOptions& reading) {
  return app.add_option("--encoding", reading.encoding, "The text's encoding (default UTF-8)")
      ->type_name("NAME");
}

inline CLI::Option* add_sheet(CLI::App& app, detail::ReadOptions& reading) {
  return app
      .add_option("--sheet", reading.sheet, "Which sheet of a workbook, if several hold data")
      ->type_name("NAME");
}

inline std::vector<CLI::Option*> add_reading_options(CLI::App& app, detail::ReadOptions& reading) {
  std::vector options{
      add_choice(
          app, "--format", reading.format, detail::kFormatWords,
          "Needed unless the name tells it, as .csv, .xlsx, .json, .npy, .edges and .gml do"),
      add_choice(
          app, "--order", reading.order, detail::kOrderWords,
          "A vector's order: 1, 2, 12, 3, ... or 1, 2, 3, 12, ... Needed for 2^n - 1 values"),
      add_choice(app, "--dtype", reading.dtype, detail::kDtypeWords,
                 "The type of a raw array's little-endian values"),
      add_choice(app, "--keys", reading.keys, detail::kKeysWords,
                 "How a list spells a coalition: a,b or a b or ab or 3"),
      add_choice(app, "--missing", reading.missing, detail::kMissingWords,
                 "What a coalition that a list leaves out is worth (default forbid)"),
      add_names(app, reading.names, "Every agent's name"),
      app.add_option("--coalition-column", reading.coalition_column,
                     "The heading of the coalitions")
          ->type_name("NAME"),
      app.add_option("--value-column", reading.value_column, "The heading of the values or weights")
          ->type_name("NAME"),
      app.add_flag("--modularity", reading.modularity,
                   "Pair weights are a graph: find its communities by Newman's Q"),
      add_number(app, "--resolution", reading.resolution, "R",
                 "With --modularity: above 1 for smaller communities, below 1 for larger",
                 detail::kResolutionRange),
      app.add_flag("--directed", reading.directed, "The two directions of a pair add"),
      add_encoding(app, reading),
      add_sheet(app, reading)};
  for (CLI::Option* option : options) option->group("Reading");
  return options;
}

inline CLI::Option* add_device(CLI::App& app, Device& device, const std::string& help) {
  return add_choice(app, "--device", device, detail::kDeviceWords, help);
}

inline CLI::Option* add_threads(CLI::App& app, int& threads) {
  return add_number(app, "--threads", threads, "N", "CPU threads (default: all cores)",
                    detail::kThreadsRange);
}

/// For SolveCommand and AuctionCommand. `answer` is what they look for.
template <class AnyCommand>
void add_solving_options(CLI::App& app, AnyCommand& command, const std::string& answer) {
  auto& options = command.options;
  CLI::Option* checkpoint =
      app.add_option_function<std::string>(
             "--checkpoint", [&options](const std::string& path) { options.checkpoint = path; },
             "Save progress in this file, and go on from it if it is there")
          ->type_name("FILE");
  for (CLI::Option* option :
       {add_device(app, options.device, "auto takes the faster one"),
        add_choice(app, "--method", options.method, detail::kMethodWords,
                   "auto prunes, and turns to the dynamic program when that would be faster; mip "
                   "is HiGHS, and evolve, for games, a heuristic alone"),
        add_threads(app, options.threads),
        add_number(app, "--time-limit", options.time_limit, "SECONDS",
                   "Then give the best " + answer + " so far, and a bound"),
        add_number(app, "--gap", options.gap, "FRACTION",
                   "Stop once the bound is this near to the value: 0.01 is 1%"),
        app.add_option("--start", command.start,
                       "Begin from the " + answer + " in a result's JSON, or in a table from -o")
            ->type_name("FILE"),
        checkpoint,
        add_number(app, "--checkpoint-every", options.checkpoint_every, "SECONDS",
                   "How often to save it (default 60)")
            ->needs(checkpoint)}) {
    option->group("Solving");
  }
}

inline CLI::Option* add_top(CLI::App& app, std::optional<int>& top, const std::string& help) {
  return add_number(app, "--top", top, "K", help, detail::kTopRange);
}

/// FILE, and the options for reading it. Requests are always a table, and have no bidders.
inline void add_auction_file(CLI::App& app, AuctionArgument& auction) {
  detail::ReadOptions& reading = auction.reading;
  const std::string noun = reading.requests ? "requests" : "bids";
  app.add_option("FILE", auction.path, "The " + noun + ", or - for standard input")
      ->required()
      ->type_name("");
  if (!reading.requests) {
    add_choice(app, "--format", reading.format, detail::kAuctionFormatWords,
               "Needed unless the name tells it, as .csv, .xlsx, .json, .txt and .npy do")
        ->group("Reading");
    add_choice(app, "--bids", reading.bids, detail::kBidsWords,
               "A bidder wins one bid at most (xor, the default) or any number. In a file that "
               "names no bidders, xor says that all bids are one's")
        ->group("Reading");
  }
  for (CLI::Option* option :
       {add_names(app, reading.names, "Every good's name"),
        app.add_option("--value-column", reading.value_column,
                       "The heading of the " + noun + "' values")
            ->type_name("NAME"),
        app.add_option("--goods", auction.goods_file,
                       fmt::format("A table with a row for each good: good, quantity, {}",
                                   reading.requests ? "restock" : "reserve"))
            ->type_name("FILE"),
        add_encoding(app, reading), add_sheet(app, reading)}) {
    option->group("Reading");
  }
}

/// For AuctionOptions and AuctionCheckOptions.
template <class AnyOptions>
void add_auction_rules(CLI::App& app, AnyOptions& options, AuctionArgument& auction) {
  const auto add_limit = [&](const char* name, std::optional<int>& limit, const char* help) {
    return add_number(app, name, limit, "K", help, detail::OptionRange<int>{});
  };
  for (CLI::Option* option :
       {app.add_flag_callback(
            "--procure", [&] { options.procure = auction.reading.procure = true; },
            "The bids are asks: buy every good, at the least cost"),
        app.add_flag("--exact-demand", options.exact_demand, "With --procure: buy no surplus"),
        add_limit("--max-winners", options.max_winners, "At most K bidders win"),
        add_limit("--min-winners", options.min_winners, "At least K bidders win"),
        app.add_option_function<std::string>(
               "--max-units",
               [&auction](const std::string& limit) { auction.max_units.push_back(limit); },
               "No bidder wins more units, in all or of that good; may be repeated")
            ->trigger_on_parse()
            ->type_name("[GOOD=]K")}) {
    option->group("Rules");
  }
}

template <class Target>
CLI::Option* add_reserve(CLI::App& app, Target& reserve) {
  return add_number(app, "--reserve", reserve, "PRICE",
                    "What a unit is worth unsold, or with --procure costs elsewhere",
                    detail::kReserveRange);
}

inline void refuse_for_generated(const std::vector<CLI::Option*>& reading) {
  if (const auto stray = std::ranges::find_if(reading, given); stray != reading.end()) {
    throw InputError((*stray)->get_name() + " applies only to files, not to a generated game");
  }
}

/// GAME: a file with the options for reading it, or --generate with its own.
class GameOptions {
 public:
  GameOptions(CLI::App& app, GameArgument& game)
      : generate_(app.add_option("--generate", recipe_->name,
                                 "Take a generated game; coalix info lists them")
                      ->type_name("NAME")),
        details_(add_recipe_options(app, *recipe_)),
        reading_(add_reading_options(app, game.reading)) {
    app.add_option("GAME", game.path, "A file, or - for standard input")->type_name("");
  }

  [[nodiscard]] bool generated() const { return given(generate_); }

  /// Completes `game` after parsing. Throws InputError for options that do not go together.
  void settle(const std::string& command, GameArgument& game) const {
    if (game.path.has_value() == generated()) {
      throw InputError(command + " takes one game: a file, or --generate NAME -n N");
    }
    if (generated()) {
      if (!given(details_.agents)) throw InputError("--generate needs -n, the number of agents");
      refuse_for_generated(reading_);
      game.recipe = *recipe_;
    } else if (given(details_.agents) || given(details_.seed)) {
      throw InputError("-n and --seed apply only to --generate");
    }
  }

 private:
  std::shared_ptr<Recipe> recipe_ = std::make_shared<Recipe>();
  CLI::Option* generate_;
  RecipeOptions details_;
  std::vector<CLI::Option*> reading_;
};

inline void add_output_options(CLI::App& app, bool& json, bool& quiet) {
  app.add_flag("--json", json, "Print one JSON object");
  app.add_flag("--quiet", quiet, "Show no progress and no notes");
}

/// An option that takes a group of agents each time that it is given.
inline CLI::Option* add_groups(CLI::App& app, const std::string& name,
                               std::vector<std::vector<std::string>>& groups,
                               const std::string& help) {
  const auto add = [=, &groups](const std::string& list) {
    if (groups.emplace_back(split_list(name, list)).size() > 1) return;
    throw InputError(
        fmt::format("{0} takes two names or more with commas between, as in {0} a,b, not {1}", name,
                    detail::quote(list)));
  };
  return app.add_option_function<std::string>(name, add, help)
      ->trigger_on_parse()
      ->type_name("a,b");
}

/// For Options and VerifyOptions.
template <class AnyOptions>
void add_rules(CLI::App& app, AnyOptions& options, detail::NamedRules& named) {
  const auto add_limit = [&](const char* name, std::optional<int>& limit, const char* help) {
    return add_number(app, name, limit, "K", help, detail::kLimitRange);
  };
  for (CLI::Option* option :
       {app.add_flag("--minimize", options.minimize, "The values are costs"),
        add_limit("--min-size", options.min_size, "Allow no coalition of fewer than K agents"),
        add_limit("--max-size", options.max_size, "Allow no coalition of more than K agents"),
        add_limit("--min-coalitions", options.min_coalitions, "Form at least K coalitions"),
        add_limit("--max-coalitions", options.max_coalitions, "Form at most K coalitions"),
        add_groups(app, "--together", named.together, "These share a coalition; may be repeated"),
        add_groups(app, "--apart", named.apart, "No two of these share one; may be repeated"),
        app.add_option("--connected", named.graph_file,
                       "Each coalition is connected in this file's graph")
            ->type_name("EDGES"),
        app.add_option("--attributes", named.attributes_file,
                       "A table with a row for each agent, for --quota")
            ->type_name("FILE"),
        app.add_option_function<std::string>(
               "--quota", [&named](const std::string& quota) { named.quota.push_back(quota); },
               "Each coalition has so many such members; may be repeated")
            ->trigger_on_parse()
            ->type_name("COLUMN=VALUE:MIN..MAX")}) {
    option->group("Rules");
  }
}

}  // namespace coalix::cli
