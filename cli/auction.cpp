#include <coalix/auction.hpp>

#include "attempt.hpp"
#include "auction_outcome.hpp"
#include "commands.hpp"
#include "load.hpp"

namespace coalix::cli {

int run(const AuctionCommand& command, Notes& notes) {
  const std::string origin = detail::file_label(command.auction.path);
  AuctionOutcome outcome{.options = command.options};
  Attempt attempt(outcome, command, notes);
  if (command.output) attempt.also_write({*command.output, {command.auction.path, command.start}});
  return attempt.run(origin, command.json, [&] {
    const detail::AuctionReading reading =
        detail::blaming(origin, [&] { return load(command.auction, attempt.poll()); });
    notes.add(reading.notes);
    attempt.read_start(reading.auction);
    outcome.input = {reading.auction, reading.description};
    attempt.solve([&](const AuctionOptions& watched) {
      return detail::blaming(origin, [&] {
        return on_unchanged(reading, [&] { return solve_auction(reading.auction, watched); });
      });
    });
  });
}

}  // namespace coalix::cli
