#include "load.hpp"

#include <fmt/format.h>

#include <coalix/generate.hpp>

#include "base/text.hpp"
#include "io/goods.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

Reading read_or_generate(const GameArgument& game, const std::function<void()>& poll) {
  if (const auto& recipe = game.recipe) {
    return {generate(recipe->name, recipe->agents, recipe->seed),
            fmt::format("Generated {} with seed {}", recipe->name, recipe->seed),
            {}};
  }
  ReadOptions options = game.reading;
  options.poll = poll;
  Reading reading = read_game(game.path.value_or(""), options);
  reading.description = fmt::format("Read {} as {}", origin_of(game), reading.description);
  return reading;
}

}  // namespace

std::string origin_of(const GameArgument& game) {
  return game.path ? file_label(*game.path) : "--generate";
}

Reading load(const GameArgument& game, const std::function<void()>& poll) {
  Reading reading = read_or_generate(game, poll);
  reading.description += fmt::format(": {}.", format_count(reading.game.agents(), "agent"));
  return reading;
}

AuctionReading load(const AuctionArgument& auction, const std::function<void()>& poll) {
  ReadOptions options = auction.reading;
  options.poll = poll;
  if (const auto& path = auction.goods_file) {
    options.stock = blaming(file_label(*path), [&] { return read_goods(*path, options); });
  }
  AuctionReading reading =
      blaming(file_label(auction.path), [&] { return read_auction(auction.path, options); });
  if (options.stock) std::ranges::copy(options.stock->notes, std::back_inserter(reading.notes));
  reading.description = fmt::format(
      "Read {} as {}: {}{}.", file_label(auction.path), reading.description,
      format_count(reading.auction.goods().size(), "good"),
      options.requests ? "" : ", " + format_count(reading.auction.bidders().size(), "bidder"));
  return reading;
}

}  // namespace coalix::cli
