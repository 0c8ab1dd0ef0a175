// Each command's options. CLI11 is slow to compile, so no other source file includes it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <coalix/coalix.hpp>
#include <set>
#include <span>
#include <vector>

#include "api/validate.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"
#include "bench_arguments.hpp"
#include "commands.hpp"
#include "generators/auctions.hpp"
#include "io/write.hpp"
#include "option_groups.hpp"
#include "option_types.hpp"
#include "plan/layouts.hpp"
#include "selling/demand.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

void add_layout(CLI::App& app, Options& options) {
  std::vector<OptionWord<LayoutRunner>> layouts;
  for (const LayoutRunner& layout : builtin_layouts()) layouts.push_back({layout.name(), layout});
  add_choice(app, "--layout", options.layout, layouts,
             "Run the dynamic program on this layout; tiled is by far the fastest")
      ->group("Solving");
}

void add_payoff_options(CLI::App& app, Options& options, const std::string& group) {
  add_choice(
      app, "--payoffs", options.payoffs, kPayoffsWords,
      "Share out each coalition's value: by the least core, the nucleolus, or Shapley values")
      ->group(group);
  add_number(app, "--samples", options.samples, "N",
             "Estimate Shapley values from N orders of the agents", kLimitRange)
      ->group(group);
}

void add_game_rules(CLI::App& app, SolveCommand& command) {
  add_rules(app, command.options, command.rules);
  app.add_flag("--maximize", command.options.maximize,
               "The values are no costs, whatever their heading")
      ->group("Rules");
}

void add_output_file(CLI::App& app, std::optional<std::string>& path, std::string_view row) {
  app.add_option_function<std::string>(
         "-o,--output", [&path](const std::string& name) { path = name; },
         fmt::format("Also write the result: .json, or .csv with a row for each {}", row))
      ->type_name("FILE");
}

void check_one_reads_input(std::initializer_list<std::optional<std::string>> paths) {
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    throw InputError("standard input can bring one file, not both");
  }
}

/// The library checks these too, but then the game's file would take the blame.
void check_device(Method method, Device device) {
  if (method == Method::mip && device == Device::gpu) {
    throw InputError("--method mip runs on the CPU alone; leave out either it or --device gpu");
  }
}

void check_solving(const SolveCommand& command) {
  check_one_reads_input(
      {command.game.path, command.rules.graph_file, command.rules.attributes_file, command.start});
  const Options& options = command.options;
  check_device(options.method, options.device);
  require_one_sense(options.minimize, options.maximize);
  if (options.samples && options.payoffs != Payoffs::shapley) {
    throw InputError("--samples goes with --payoffs shapley");
  }
  if (!options.layout) return;
  if (rules_out_dp(options.method)) {
    throw InputError(
        fmt::format("--layout runs the dynamic program; leave out either it or --method {}",
                    to_string(options.method)));
  }
  if (options.device == Device::cpu) require_kernels(&code_of(*options.layout), Device::cpu);
}

void check_batch(const CLI::App& app, const SolveCommand& command) {
  const std::set<std::string> honoured{
      "GAME",     "--batch",  "--format",  "--order",      "--names", "--minimize", "--maximize",
      "--device", "--method", "--threads", "--time-limit", "--json",  "--quiet"};
  for (const CLI::Option* option : app.parse_order()) {
    if (honoured.contains(option->get_name())) continue;
    throw InputError(
        fmt::format("{} does not go with --batch; leave it out, or solve the games one by one",
                    option->get_name()));
  }
  if (const Method method = command.options.method; rules_out_dp(method)) {
    throw InputError(
        fmt::format("--batch runs the dynamic program; leave out --method {}", to_string(method)));
  }
  if (command.game.reading.format.value_or(Format::npy) != Format::npy) {
    throw InputError("--batch reads only .npy; save the games as the rows of one array");
  }
}

void add_solve(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("solve", "Find the best partition of a game");
  const auto command = std::make_shared<SolveCommand>();
  const GameOptions game(app, command->game);
  app.add_flag("--batch", command->batch,
               "Each row of an .npy is a game: print a JSON line for each")
      ->group("Reading");
  add_output_options(app, command->json, command->quiet);
  add_output_file(app, command->output, "agent");
  add_solving_options(app, *command, "partition");
  add_number(app, "--random-seed", command->options.random_seed, "S",
             "The seed of the heuristics and the samples (default 1)")
      ->group("Solving");
  add_layout(app, command->options);
  add_game_rules(app, *command);
  add_top(app, command->options.top, "List the K best partitions")->group("Beyond the optimum");
  add_payoff_options(app, command->options, "Beyond the optimum");
  app.footer(
      "Examples:\n"
      "  coalix solve teams.csv --min-size 3 --max-size 4 --apart Ada,Ben --top 5\n"
      "  coalix solve routes.csv --minimize --payoffs core -o shares.csv\n"
      "  coalix solve costs.txt --order size --minimize --json\n"
      "  coalix solve friends.edges --modularity\n"
      "  coalix solve --generate uniform -n 24");
  app.callback([=, &app, &chosen] {
    if (command->batch) check_batch(app, *command);
    game.settle("solve", command->game);
    check_solving(*command);
    chosen = *command;
  });
}

void add_share(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("share", "Find who gets what, without solving");
  const auto command = std::make_shared<SolveCommand>();
  command->only_shares = true;
  Options& options = command->options;
  const GameOptions game(app, command->game);
  app.add_option("RESULT", command->start,
                 "The partition: a result's JSON, or a table of agent and coalition. Without it, "
                 "all are together")
      ->type_name("");
  add_output_options(app, command->json, command->quiet);
  add_output_file(app, command->output, "agent");
  add_payoff_options(app, options, "Sharing");
  for (CLI::Option* option :
       {add_number(app, "--random-seed", options.random_seed, "S",
                   "The seed of the samples (default 1)"),
        add_device(app, options.device, "auto takes the faster one"),
        add_threads(app, options.threads),
        add_number(app, "--time-limit", options.time_limit, "SECONDS", "Then give up")}) {
    option->group("Sharing");
  }
  add_game_rules(app, *command);
  app.footer(
      "Examples:\n"
      "  coalix share costs.csv --minimize --payoffs nucleolus\n"
      "  coalix share teams.csv partition.csv --payoffs core -o shares.csv\n"
      "  coalix share --generate uniform -n 40 --payoffs shapley --samples 10000");
  app.callback([=, &chosen] {
    if (game.generated() && !command->start) command->start = std::exchange(command->game.path, {});
    game.settle("share", command->game);
    if (command->options.payoffs == Payoffs::none) {
      throw InputError("share needs a rule: --payoffs core, nucleolus or shapley");
    }
    check_solving(*command);
    chosen = *command;
  });
}

void add_auction(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("auction", "Find an auction's winners, and what they pay");
  const auto command = std::make_shared<AuctionCommand>();
  AuctionOptions& options = command->options;
  add_auction_file(app, command->auction);
  add_output_options(app, command->json, command->quiet);
  add_output_file(app, command->output, "winning bid");
  add_reserve(app, options.reserve);
  add_choice(app, "--payments", options.payments, kPaymentsWords,
             "What each winner costs the others, or the least that no group would outbid");
  add_top(app, options.top, "List the K best allocations");
  app.add_flag("--shortfalls", options.shortfalls, "How much better each losing bid had to be");
  add_auction_rules(app, options, command->auction);
  add_solving_options(app, *command, "allocation");
  app.footer(
      "Examples:\n"
      "  coalix auction bids.csv --payments vcg --reserve 10 -o winners.csv\n"
      "  coalix auction tender.csv --procure --bids or --max-winners 12\n"
      "  coalix auction spectrum.csv --goods bands.csv --max-units 6 --payments core\n"
      "  coalix auction cats.txt --top 3 --json\n"
      "  coalix auction valuations.npy --names north,east,south,west --payments core");
  app.callback([=, &chosen] {
    check_one_reads_input({command->auction.path, command->auction.goods_file, command->start});
    check_device(command->options.method, command->options.device);
    chosen = *command;
  });
}

void add_sell(CLI::App& root, Command& chosen) {
  CLI::App& app =
      *root.add_subcommand("sell", "Find which requests to take, as they come over time");
  const auto command = std::make_shared<SellCommand>();
  SellOptions& options = command->options;
  command->auction.reading.requests = true;
  add_auction_file(app, command->auction);
  add_output_options(app, command->json, command->quiet);
  add_output_file(app, command->output, "request");
  app.add_option_function<std::string>(
         "--values", [&options](const std::string& path) { options.values = path; },
         "Write the expected revenue from every stock")
      ->type_name("FILE.npy");
  for (CLI::Option* option :
       {add_number(app, "--periods", options.periods, "T",
                   "How many periods are left, each with one request at most", kLimitRange),
        add_number(app, "--discount", options.discount, "D",
                   "What money is worth a period later. Without --periods, it sells for ever",
                   OptionRange<double>{}),
        app.add_option_function<std::string>(
               "--left",
               [&left = command->left](const std::string& units) { left.push_back(units); },
               "Begin with fewer units of a good; may be repeated")
            ->trigger_on_parse()
            ->type_name("GOOD=N"),
        add_device(app, options.device, "auto takes the faster one"),
        add_threads(app, options.threads),
        add_number(app, "--time-limit", options.time_limit, "SECONDS", "Then give up")}) {
    option->group("Selling");
  }
  app.footer(
      "FILE is a table with the columns bundle, value and probability, and maybe period.\n\n"
      "Examples:\n"
      "  coalix sell stays.csv --goods nights.csv --periods 200 --left Sat=2\n"
      "  coalix sell rentals.csv --goods fleet.csv --discount 0.999 --values worth.npy");
  app.callback([=, &chosen] {
    check_one_reads_input({command->auction.path, command->auction.goods_file});
    check_horizon(command->options);
    if (const auto& path = command->options.values) require_array_file(*path);
    chosen = *command;
  });
}

constexpr std::string_view kVerifyExits =
    "Exits with 0 if the result is proved, 4 if it is valid but not proved, and 6 if it is "
    "wrong.\n\n";

void add_verify_auction(CLI::App& app, Command& chosen) {
  const auto command = std::make_shared<VerifyAuctionCommand>();
  add_auction_file(app, command->auction);
  app.add_option("RESULT", command->result, "What auction --json printed, or - for standard input")
      ->required()
      ->type_name("");
  add_output_options(app, command->json, command->quiet);
  add_reserve(app, command->reserve);
  add_auction_rules(app, command->options, command->auction);
  app.footer(std::string(kVerifyExits) +
             "Example:\n"
             "  coalix auction bids.csv --payments vcg --json > sale.json\n"
             "  coalix verify --auction bids.csv sale.json");
  app.callback([=, &chosen] {
    check_one_reads_input({command->auction.path, command->auction.goods_file, command->result});
    chosen = *command;
  });
}

void add_verify_game(CLI::App& app, Command& chosen) {
  const auto command = std::make_shared<VerifyCommand>();
  const GameOptions game(app, command->game);
  const CLI::Option* result = app.add_option("RESULT", command->result,
                                             "What solve --json printed, or - for standard input")
                                  ->type_name("");
  add_output_options(app, command->json, command->quiet);
  add_threads(app, command->options.threads);
  add_rules(app, command->options, command->rules);
  app.footer(std::string(kVerifyExits) +
             "Example:\n"
             "  coalix solve teams.csv --max-size 4 --json > best.json\n"
             "  coalix verify teams.csv best.json --max-size 4");
  app.callback([=, &chosen] {
    std::optional<std::string>& path = command->game.path;
    if (!given(result)) {
      if (!path || !game.generated()) {
        throw InputError("verify takes a game, then a result; see --help");
      }
      command->result = *path;
      path.reset();
    }
    game.settle("verify", command->game);
    check_one_reads_input(
        {path, command->result, command->rules.graph_file, command->rules.attributes_file});
    chosen = *command;
  });
}

/// --auction decides what the other options are, so it is looked for before they are parsed.
void add_verify(CLI::App& root, std::span<const char* const> arguments, Command& chosen) {
  CLI::App& app = *root.add_subcommand("verify", "Check a result, with code that no solver shares");
  app.add_flag("--auction", "Check an auction's result; --auction --help lists its options")
      ->disable_flag_override();
  if (std::ranges::count(arguments, std::string_view("--auction")) > 0) {
    add_verify_auction(app, chosen);
  } else {
    add_verify_game(app, chosen);
  }
}

void check_bidders(const GenerateCommand& command) {
  const std::string& name = command.recipe.name;
  if (!command.bidders && std::ranges::count(kAuctionGenerators, name) > 0) {
    throw InputError(fmt::format("{} is an auction, and needs --bidders", name));
  }
  if ((command.bidders || command.goods_path) && std::ranges::count(generator_names(), name) > 0) {
    throw InputError(fmt::format("{} is a game, and takes no {}", name,
                                 command.bidders ? "--bidders" : "--goods"));
  }
}

void add_generate(CLI::App& root, Command& chosen) {
  CLI::App& app =
      *root.add_subcommand("generate", "Write a seeded random game or auction to a file");
  const auto command = std::make_shared<GenerateCommand>();
  app.add_option("NAME", command->recipe.name,
                 fmt::format("A game: {}. Or an auction: {}", fmt::join(generator_names(), ", "),
                             fmt::join(kAuctionGenerators, ", ")))
      ->required()
      ->type_name("");
  add_recipe_options(app, command->recipe).agents->required();
  add_number(app, "--bidders", command->bidders, "M",
             "An auction's bidders; -n then counts its goods", OptionRange<int>{});
  app.add_option("-o,--output", command->path, "A name that ends in .npy, .txt or .csv")
      ->required()
      ->type_name("FILE");
  app.add_option("--goods", command->goods_path, "Where an auction's goods go; spectrum needs it")
      ->type_name("FILE");
  app.add_flag("--quiet", command->quiet, "Show no progress and no notes");
  app.footer(
      "Examples:\n"
      "  coalix generate ndcs -n 20 --seed 7 -o ndcs20.npy\n"
      "  coalix generate xor -n 30 --bidders 500 -o bids.txt");
  app.callback([=, &chosen] {
    check_bidders(*command);
    chosen = *command;
  });
}

void add_info(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("info", "Show what this build and this machine can do");
  const CLI::Option* json = app.add_flag("--json", "Print one JSON object");
  app.footer("Example:\n  coalix info");
  app.callback([=, &chosen] { chosen = InfoCommand{json->count() > 0}; });
}

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App root(
      "Coalix finds the best partition of agents into coalitions, or of goods among bidders, "
      "exactly.",
      "coalix");
  root.set_version_flag("--version", fmt::format("coalix {}", version()));
  root.require_subcommand(0, 1);
  root.get_formatter()->enable_footer_formatting(false);
  Command chosen;
  add_solve(root, chosen);
  add_share(root, chosen);
  add_auction(root, chosen);
  add_sell(root, chosen);
  add_verify(root, std::span(argv, argc), chosen);
  add_generate(root, chosen);
  add_bench(root, std::span(argv, argc), chosen);
  add_info(root, chosen);
  root.footer("Example:\n  coalix solve teams.csv\n\nEach command has its own --help.");
  try {
    root.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return PrintCommand{root.help()};
  } catch (const CLI::CallForVersion& version) {
    return PrintCommand{std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
  if (root.get_subcommands().empty()) {
    throw InputError(
        "give a command: solve, share, auction, sell, verify, generate, bench or info; see --help");
  }
  return chosen;
}

}  // namespace coalix::cli
