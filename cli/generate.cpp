#include <fmt/format.h>

#include <coalix/coalix.hpp>

#include "base/text.hpp"
#include "commands.hpp"
#include "generators/formula.hpp"
#include "io/write.hpp"
#include "terminal.hpp"

namespace coalix::cli {

int run(const GenerateCommand& command, Notes& /*notes*/) {
  using namespace detail;
  const Recipe& recipe = command.recipe;
  try {
    ProgressLine line(command.quiet);
    const Options options{.progress = line.callback()};
    Context context(options);
    if (const auto bidders = command.bidders) {
      write_auction(generate_auction(recipe.name, recipe.agents, *bidders, recipe.seed),
                    command.path, command.goods_path, context);
    } else {
      write_game(generate(recipe.name, recipe.agents, recipe.seed), command.path, context);
    }
  } catch (const Stopped&) {
    tell("interrupted", "nothing was written");
    return kExitInterrupted;
  }
  const std::string size = command.bidders
                               ? fmt::format("{}, {}", format_count(recipe.agents, "good"),
                                             format_count(*command.bidders, "bidder"))
                               : format_count(recipe.agents, "agent");
  print(printable(fmt::format("Wrote {}: {} with seed {}, {}.", command.path, recipe.name,
                              recipe.seed, size)) +
        '\n');
  if (recipe.name == "freight") print("Read it with --procure --bids or.\n");
  if (command.bidders) return 0;
  const Formula formula = make_formula(recipe.name, recipe.agents, recipe.seed);
  if (formula.family == Family::planted) {
    print(fmt::format("Its optimum is {}.\n", formula.planted_optimum()));
  }
  return 0;
}

}  // namespace coalix::cli
