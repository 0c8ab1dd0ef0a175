#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <coalix/coalix.hpp>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "cpu/cpu.hpp"
#include "io/csv_records.hpp"
#include "io/file.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

template <class T>
using Spellings = std::vector<std::pair<std::string, T>>;

/// An option that takes one of a few words.
template <class T, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const Spellings<T>& spellings, const std::string& help) {
  std::vector<std::string> words;
  for (const auto& spelling : spellings) words.push_back(spelling.first);
  const auto choose = [=, &target](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
      throw InputError(
          fmt::format("{} takes one of {}, not {}", name, fmt::join(words, ", "), quote(word)));
    }
    target = spellings[found - words.begin()].second;
  };
  return app.add_option_function<std::string>(name, choose, help)
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

/// An option that takes a decimal number. CLI11 on its own reads 010 as 8.
template <class T>
CLI::Option* add_number(CLI::App& app, const std::string& name, T& target, const std::string& what,
                        const std::string& help, std::optional<T> most = {}) {
  const auto parse = [=, &target](const std::string& text) {
    const std::optional<T> number = parse_whole<T>(text);
    if (!number || !(*number >= 0)) {
      throw InputError(fmt::format("{} takes a {}number of 0 or more, not {}", name,
                                   std::integral<T> ? "whole " : "", quote(text)));
    }
    if (most && *number > *most) throw InputError(fmt::format("{} takes at most {}", name, *most));
    target = *number;
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name(what);
}

/// Splits a,b,"c, d" as CSV does.
std::vector<std::string> split_list(const std::string& name, const std::string& list) try {
  RecordReader reader(as_text(list), ',');
  std::vector<std::string> items;
  for (Record record; reader.next(record);)
    items.insert(items.end(), record.cells.begin(), record.cells.end());
  if (items.empty()) throw InputError("the list is empty");
  return items;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", name, error.what()));
}

struct RecipeOptions {
  CLI::Option* agents;
  CLI::Option* seed;
};

RecipeOptions add_recipe_options(CLI::App& app, Recipe& recipe) {
  return {
      add_number(app, "-n,--agents", recipe.agents, "N", "The generated game's number of agents"),
      add_number(app, "--seed", recipe.seed, "S", "The generated game's seed (default 1)")};
}

std::vector<CLI::Option*> add_reading_options(CLI::App& app, ReadOptions& reading) {
  const auto set_names = [&](const std::string& list) {
    reading.names = split_list("--names", list);
  };
  std::vector options{
      add_choice<Format>(app, "--format", reading.format,
                         {{"npy", Format::npy},
                          {"raw", Format::raw},
                          {"text", Format::text},
                          {"csv", Format::csv}},
                         "Needed unless the name ends in .npy, .txt, .csv or .tsv"),
      add_choice<Order>(
          app, "--order", reading.order, {{"binary", Order::binary}, {"size", Order::size}},
          "A vector's order: 1, 2, 12, 3, ... or 1, 2, 3, 12, ... Needed for 2^n - 1 values"),
      add_choice<NumberType>(app, "--dtype", reading.dtype,
                             {{"int32", kNumberType<std::int32_t>},
                              {"int64", kNumberType<std::int64_t>},
                              {"float32", kNumberType<float>},
                              {"float64", kNumberType<double>}},
                             "The type of a raw array's little-endian values"),
      add_choice<KeyStyle>(app, "--keys", reading.keys,
                           {{"names", KeyStyle::names},
                            {"words", KeyStyle::words},
                            {"chars", KeyStyle::chars},
                            {"mask", KeyStyle::mask}},
                           "How CSV spells a coalition: a,b or a b or ab or 3"),
      add_choice<Missing>(app, "--missing", reading.missing,
                          {{"forbid", Missing::forbid}, {"zero", Missing::zero}},
                          "What a coalition that CSV does not list is worth (default forbid)"),
      app.add_option_function<std::string>("--names", set_names, "Every agent's name")
          ->type_name("a,b,c"),
      app.add_option("--coalition-column", reading.coalition_column,
                     "The heading of the coalitions")
          ->type_name("NAME"),
      app.add_option("--value-column", reading.value_column, "The heading of the values")
          ->type_name("NAME")};
  for (CLI::Option* option : options) option->group("Reading");
  return options;
}

void add_solving_options(CLI::App& app, Options& options) {
  for (CLI::Option* option :
       {app.add_flag("--minimize", options.minimize, "The values are costs"),
        add_choice<Device>(
            app, "--device", options.device,
            {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"gpu", Device::gpu}},
            "auto takes the GPU from 24 agents up, if there is one"),
        add_choice<Method>(app, "--method", options.method,
                           {{"auto", Method::automatic}, {"dp", Method::dp}},
                           "dp is the dynamic program over all subsets"),
        add_number(app, "--threads", options.threads, "N", "CPU threads (default: all cores)",
                   {kMaxThreads}),
        add_number(app, "--time-limit", options.time_limit, "SECONDS",
                   "Then give the best partition so far, and a bound")}) {
    option->group("Solving");
  }
}

void add_solve(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("solve", "Find the best partition of a game");
  const auto command = std::make_shared<SolveCommand>();
  const auto recipe = std::make_shared<Recipe>();
  app.add_option("GAME", command->path, "A file, or - for standard input")->type_name("");
  CLI::Option* generate =
      app.add_option("--generate", recipe->name, "Solve a generated game; coalix info lists them")
          ->type_name("NAME");
  const RecipeOptions details = add_recipe_options(app, *recipe);
  app.add_flag("--json", command->json, "Print one JSON object");
  app.add_flag("--quiet", command->quiet, "Show no progress and no notes");
  add_solving_options(app, command->options);
  const std::vector<CLI::Option*> reading = add_reading_options(app, command->reading);
  app.footer(
      "Examples:\n"
      "  coalix solve teams.csv\n"
      "  coalix solve costs.txt --order size --minimize --json\n"
      "  coalix solve --generate uniform -n 24");
  app.callback([=, &chosen] {
    const auto given = [](const CLI::Option* option) { return option->count() > 0; };
    if (command->path.has_value() == given(generate)) {
      throw InputError("solve takes one game: a file, or --generate NAME -n N");
    }
    if (given(generate)) {
      if (!given(details.agents)) throw InputError("--generate needs -n, the number of agents");
      if (const auto stray = std::ranges::find_if(reading, given); stray != reading.end()) {
        throw InputError((*stray)->get_name() + " applies only to files, not to --generate");
      }
      command->recipe = *recipe;
    } else if (given(details.agents) || given(details.seed)) {
      throw InputError("-n and --seed apply only to --generate");
    }
    chosen = *command;
  });
}

void add_generate(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("generate", "Write a seeded random game to a file");
  const auto command = std::make_shared<GenerateCommand>();
  app.add_option("NAME", command->recipe.name,
                 fmt::format("{}", fmt::join(generator_names(), ", ")))
      ->required()
      ->type_name("");
  add_recipe_options(app, command->recipe).agents->required();
  app.add_option("-o,--output", command->path, "A name that ends in .npy, .txt or .csv")
      ->required()
      ->type_name("FILE");
  app.add_flag("--quiet", command->quiet, "Show no progress and no notes");
  app.footer("Example:\n  coalix generate ndcs -n 20 --seed 7 -o ndcs20.npy");
  app.callback([=, &chosen] { chosen = *command; });
}

void add_info(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("info", "Show what this build and this machine can do");
  const CLI::Option* json = app.add_flag("--json", "Print one JSON object");
  app.footer("Example:\n  coalix info");
  app.callback([=, &chosen] { chosen = InfoCommand{json->count() > 0}; });
}

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App root("Coalix finds the best partition of agents into coalitions, exactly.", "coalix");
  root.set_version_flag("--version", fmt::format("coalix {}", version()));
  root.require_subcommand(0, 1);
  root.get_formatter()->enable_footer_formatting(false);
  Command chosen;
  add_solve(root, chosen);
  add_generate(root, chosen);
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
    throw InputError("give a command: solve, generate or info; see --help");
  }
  return chosen;
}

}  // namespace coalix::cli
