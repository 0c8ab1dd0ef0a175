#include <coalix/auction.hpp>

#include "attempt.hpp"
#include "auction_outcome.hpp"
#include "commands.hpp"
#include "load.hpp"

namespace coalix::cli {

int run(const AuctionCommand& command) {
  const std::string origin = file_label(command.auction.path);
  AuctionOutcome outcome{.options = command.options};
  Attempt attempt(outcome, command.quiet);
  const auto load_and_solve = [&] {
    const detail::AuctionReading reading = load(command.auction, command.quiet, attempt.poll());
    outcome.input = {reading.auction, reading.description};
    attempt.solve(
        [&](const AuctionOptions& watched) { return solve_auction(reading.auction, watched); });
  };
  return attempt.run(origin, command.json, [&] { blaming(origin, load_and_solve); });
}

}  // namespace coalix::cli
