// The options of `coalix bench`.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <ranges>
#include <set>
#include <span>

#include "base/text.hpp"
#include "io/cells/strings.hpp"
#include "option_groups.hpp"
#include "race/figures.hpp"

namespace coalix::cli {

/// Reads 16..20,24 as 16, 17, 18, 19, 20 and 24.
inline std::vector<int> parse_sizes(const std::string& list) {
  std::set<int> sizes;
  for (const std::string& item : split_list("-n", list)) {
    const std::size_t dots = item.find("..");
    const int first = detail::parse_whole<int>(item.substr(0, dots)).value_or(-1);
    const int last = dots == std::string::npos
                         ? first
                         : detail::parse_whole<int>(item.substr(dots + 2)).value_or(-1);
    if (first < 0 || last < first || last > detail::kMaxAgents) {
      throw InputError(
          fmt::format("-n takes sizes from 0 to {}, as in 20 or 16..26 or 16,20,24, not {}",
                      detail::kMaxAgents, detail::quote(item)));
    }
    for (int size = first; size <= last; ++size) sizes.insert(size);
  }
  return {sizes.begin(), sizes.end()};
}

inline void add_race_options(CLI::App& app, BenchOptions& options) {
  const auto mapping = [](const std::string& word) {
    return detail::meaning_of("--mapping",
                              std::to_array<detail::OptionWord<Mapping>>(
                                  {{"thread", Mapping::thread}, {"block", Mapping::block}}),
                              word);
  };
  const auto block_size = [](const std::string& text) {
    if (const std::optional<int> size = detail::parse_whole<int>(text)) return *size;
    throw InputError(
        fmt::format("--block-size takes sizes such as 256 or 64,256, not {}", detail::quote(text)));
  };
  const auto layout = [](const std::string& name) {
    if (name == detail::kShortTiled) {
      throw InputError("--layouts: choose tiled, which also runs tiled-16");
    }
    return builtin_layout(name);
  };
  for (CLI::Option* option :
       {add_list(app, "--layouts", options.layouts, "a,b", "Default: all that coalix info lists",
                 layout),
        add_device(app, options.device, "auto races on the CPU and any GPU"),
        add_list(app, "--mapping", options.mapping, "thread,block",
                 "What takes each coalition on the GPU: either, or both in turn (default thread)",
                 mapping),
        add_list(
            app, "--block-size", options.block_size, "N,M",
            "GPU threads in a block: one or several powers of two, from 32 to 1024 (default 256)",
            block_size),
        app.add_flag("--huge-pages", options.huge_pages, "Put the CPU's tables on huge pages"),
        add_threads(app, options.threads),
        add_number(app, "--repeats", options.repeats, "N", "Timed runs of each (default 3)"),
        add_number(app, "--budget", options.budget, "SECONDS",
                   "Skip what would overrun this (default 45)")}) {
    option->group("Racing");
  }
}

/// As it would be typed into a shell, with no folder before the program's name.
inline std::string command_line(std::span<const char* const> arguments) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || detail::has("%+,-./:=@_", c);
  };
  std::string line = "coalix";
  for (const std::string argument : arguments | std::views::drop(1)) {
    line += !argument.empty() && std::ranges::all_of(argument, is_plain)
                ? " " + argument
                : fmt::format(" '{}'", boost::replace_all_copy(argument, "'", R"('\'')"));
  }
  return line;
}

inline void add_bench(CLI::App& root, std::span<const char* const> arguments, Command& chosen) {
  CLI::App& app = *root.add_subcommand("bench", "Race the memory layouts, and write a report");
  const auto command = std::make_shared<BenchCommand>();
  command->options.command = command_line(arguments);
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
  app.add_flag("--maximize", command->maximize, "They are not, whatever their heading");
  app.add_option("-o,--output", command->folder, "Where the report goes (default coalix-bench)")
      ->type_name("DIR");
  app.add_flag("--quiet", command->quiet, "Show no progress and no notes");
  add_race_options(app, command->options);
  const std::vector<CLI::Option*> reading = add_reading_options(app, command->reading);
  app.footer(
      "Examples:\n"
      "  coalix bench\n"
      "  coalix bench -n 20..24 --layouts natural,texture --mapping block -o race\n"
      "  coalix bench -n 24 --mapping thread,block --block-size 64,256,1024");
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

}  // namespace coalix::cli
