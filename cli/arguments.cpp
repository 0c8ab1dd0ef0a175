#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <coalix/coalix.hpp>
#include <set>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "cpu/cpu.hpp"
#include "io/csv_records.hpp"
#include "io/file.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"
#include "plan/choose.hpp"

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
  for (Record record; reader.next(record);) {
    items.insert(items.end(), record.cells.begin(), record.cells.end());
  }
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

CLI::Option* add_device(CLI::App& app, Device& device, const std::string& help) {
  return add_choice<Device>(
      app, "--device", device,
      {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"gpu", Device::gpu}}, help);
}

CLI::Option* add_threads(CLI::App& app, int& threads) {
  return add_number(app, "--threads", threads, "N", "CPU threads (default: all cores)",
                    {kMaxThreads});
}

bool given(const CLI::Option* option) { return option->count() > 0; }

void refuse_for_generated(const std::vector<CLI::Option*>& reading) {
  if (const auto stray = std::ranges::find_if(reading, given); stray != reading.end()) {
    throw InputError((*stray)->get_name() + " applies only to files, not to a generated game");
  }
}

/// Reads 16..20,24 as 16, 17, 18, 19, 20 and 24.
std::vector<int> parse_sizes(const std::string& list) {
  std::set<int> sizes;
  for (const std::string& item : split_list("-n", list)) {
    const std::size_t dots = item.find("..");
    const int first = parse_whole<int>(item.substr(0, dots)).value_or(-1);
    const int last =
        dots == std::string::npos ? first : parse_whole<int>(item.substr(dots + 2)).value_or(-1);
    if (first < 0 || last < first || last > kMaxAgents) {
      throw InputError(
          fmt::format("-n takes sizes from 0 to {}, as in 20 or 16..26 or 16,20,24, not {}",
                      kMaxAgents, quote(item)));
    }
    for (int size = first; size <= last; ++size) sizes.insert(size);
  }
  return {sizes.begin(), sizes.end()};
}

void add_solving_options(CLI::App& app, Options& options) {
  Spellings<LayoutRunner> layouts;
  for (const LayoutRunner& layout : builtin_layouts()) layouts.emplace_back(layout.name(), layout);
  for (CLI::Option* option :
       {app.add_flag("--minimize", options.minimize, "The values are costs"),
        add_device(app, options.device, "auto takes the GPU from 24 agents up, if there is one"),
        add_choice<Method>(app, "--method", options.method,
                           {{"auto", Method::automatic}, {"dp", Method::dp}},
                           "dp is the dynamic program over all subsets"),
        add_choice<LayoutRunner>(
            app, "--layout", options.layout, layouts,
            "Run the dynamic program on this layout; tiled is by far the fastest"),
        add_threads(app, options.threads),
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
    if (command->path.has_value() == given(generate)) {
      throw InputError("solve takes one game: a file, or --generate NAME -n N");
    }
    if (given(generate)) {
      if (!given(details.agents)) throw InputError("--generate needs -n, the number of agents");
      refuse_for_generated(reading);
      command->recipe = *recipe;
    } else if (given(details.agents) || given(details.seed)) {
      throw InputError("-n and --seed apply only to --generate");
    }
    if (const auto& layout = command->options.layout;
        layout && command->options.device == Device::cpu) {
      require_kernels(&code_of(*layout), Device::cpu);  // here, so that no file takes the blame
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

void add_race_options(CLI::App& app, BenchOptions& options) {
  const auto set_layouts = [&](const std::string& list) {
    options.layouts.clear();
    for (const std::string& name : split_list("--layouts", list)) {
      options.layouts.push_back(builtin_layout(name));
    }
  };
  for (CLI::Option* option :
       {app.add_option_function<std::string>("--layouts", set_layouts,
                                             "Default: all that coalix info lists")
            ->type_name("a,b"),
        add_device(app, options.device, "auto races on the CPU and any GPU"),
        add_choice<Mapping>(app, "--mapping", options.mapping,
                            {{"thread", Mapping::thread}, {"block", Mapping::block}},
                            "What takes each coalition on the GPU (default thread)"),
        add_number(app, "--block-size", options.block_size, "N",
                   "GPU threads in a block: 32 to 1024 (default 256)"),
        app.add_flag("--huge-pages", options.huge_pages, "Put the CPU's tables on huge pages"),
        add_threads(app, options.threads),
        add_number(app, "--repeats", options.repeats, "N", "Timed runs of each (default 3)"),
        add_number(app, "--budget", options.budget, "SECONDS",
                   "Skip what would overrun this (default 45)")}) {
    option->group("Racing");
  }
}

void add_bench(CLI::App& root, Command& chosen) {
  CLI::App& app = *root.add_subcommand("bench", "Race the memory layouts, and write a report");
  const auto command = std::make_shared<BenchCommand>();
  const auto sizes = std::make_shared<std::string>("16..26");
  app.add_option("FILE", command->path, "A game to race on, in place of generated ones")
      ->type_name("");
  const std::vector generating{
      app.add_option("--generate", command->generator, "The generator (default uniform)")
          ->type_name("NAME"),
      app.add_option("-n,--agents", *sizes, "The sizes: 20, or 16,20,24 (default 16..26)")
          ->type_name("N..M"),
      add_number(app, "--seed", command->seed, "S", "The generator's seed (default 1)")};
  app.add_flag("--minimize", command->options.minimize, "The values are costs");
  app.add_option("-o,--output", command->folder, "Where the report goes (default coalix-bench)")
      ->type_name("DIR");
  app.add_flag("--quiet", command->quiet, "Show no progress and no notes");
  add_race_options(app, command->options);
  const std::vector<CLI::Option*> reading = add_reading_options(app, command->reading);
  app.footer(
      "Examples:\n"
      "  coalix bench\n"
      "  coalix bench -n 20..24 --layouts natural,texture --mapping block -o race");
  app.callback([=, &chosen] {
    if (!command->path) {
      refuse_for_generated(reading);
      command->sizes = parse_sizes(*sizes);
    } else if (std::ranges::any_of(generating, given)) {
      throw InputError("--generate, -n and --seed do not apply to a file");
    }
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
  CLI::App root("Coalix finds the best partition of agents into coalitions, exactly.", "coalix");
  root.set_version_flag("--version", fmt::format("coalix {}", version()));
  root.require_subcommand(0, 1);
  root.get_formatter()->enable_footer_formatting(false);
  Command chosen;
  add_solve(root, chosen);
  add_generate(root, chosen);
  add_bench(root, chosen);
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
    throw InputError("give a command: solve, generate, bench or info; see --help");
  }
  return chosen;
}

}  // namespace coalix::cli
