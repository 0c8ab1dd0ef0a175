#include <coalix/auction.hpp>

#include "api/solve.hpp"
#include "attempt.hpp"
#include "auction_outcome.hpp"
#include "commands.hpp"
#include "io/goods.hpp"
#include "load.hpp"
#include "model/book.hpp"

namespace coalix::cli {

int run(const AuctionCommand& command, Notes& notes, Job& job) {
  const std::string origin = detail::file_label(command.auction.path);
  AuctionOutcome outcome{.options = command.options};
  Attempt attempt(outcome, command, notes, job);
  attempt.use_files(command.output, {command.auction.path, command.auction.goods_file});
  return attempt.run(origin, command.json, [&] {
    const detail::AuctionReading reading = load(command.auction, attempt.poll());
    notes.add(reading.notes);
    AuctionOptions& options = outcome.options;
    options.procure = detail::blaming(
        origin, [&] { return detail::Book::of(reading.auction).is_procurement(options.procure); });
    options.max_units = detail::find_unit_limits(command.auction.max_units, reading.auction);
    attempt.read_start(reading.auction);
    outcome.input = {reading.auction, reading.description};
    attempt.solve([&](const AuctionOptions& watched) {
      return detail::blaming(origin, [&] {
        return on_unchanged(
            reading, [&] { return detail::solve_auction_among(job, reading.auction, watched); });
      });
    });
    notes.add(outcome.result.notes);
  });
}

}  // namespace coalix::cli
