#include "api/sell.hpp"

#include "attempt.hpp"
#include "commands.hpp"
#include "io/goods.hpp"
#include "load.hpp"
#include "sell_outcome.hpp"

namespace coalix::cli {

int run(const SellCommand& command, Notes& notes, Job& job) {
  if (!job.leads()) return 0;
  const std::string origin = detail::file_label(command.auction.path);
  SellOutcome outcome{.options = command.options};
  Attempt attempt(outcome, command, notes, job);
  attempt.use_files(command.output, {command.auction.path, command.auction.goods_file});
  return attempt.run(origin, command.json, [&] {
    const detail::AuctionReading reading = load(command.auction, attempt.poll());
    notes.add(reading.notes);
    outcome.options.left = detail::find_units_left(command.left, reading.auction);
    outcome.input = {reading.auction, reading.description};
    attempt.solve([&](const SellOptions& watched) {
      return detail::blaming(origin,
                             [&] { return detail::sell_requests(reading.auction, watched); });
    });
    notes.add(outcome.result.notes);
  });
}

}  // namespace coalix::cli
