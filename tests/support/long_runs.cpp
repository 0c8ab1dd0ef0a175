#include "support/long_runs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/solve.hpp"
#include "model/dice.hpp"

namespace coalix::test {
namespace {

LongRun game_run(std::string name, const Game& game, const Options& rules) {
  return {std::move(name), [=](const Options& how, detail::Ranks& ranks) {
            Options options = rules;
            options.device = how.device;
            options.threads = how.threads;
            options.time_limit = how.time_limit;
            options.checkpoint = how.checkpoint;
            options.checkpoint_every = how.checkpoint_every;
            const Result result = solve_among(ranks, game, options);
            if (result.status != Status::optimal) return Answer();
            Answer answer = fmt::format("{} {} {}", result.value, masks_of(result), result.prices);
            for (const Alternative& other : result.alternatives) {
              answer += fmt::format(" {}", other.value);
            }
            return answer;
          }};
}

LongRun auction_run(std::string name, const Auction& auction, Method method, Payments payments) {
  return {std::move(name), [=](const Options& how, detail::Ranks& ranks) {
            const AuctionResult result =
                solve_auction_among(ranks, auction,
                                    {.method = method,
                                     .device = how.device,
                                     .threads = how.threads,
                                     .time_limit = how.time_limit,
                                     .payments = payments,
                                     .checkpoint = how.checkpoint,
                                     .checkpoint_every = how.checkpoint_every});
            if (result.status != Status::optimal) return Answer();
            Answer answer = fmt::format("{} {:.9g}", result.value, result.revenue);
            for (const Winner& winner : result.winners) answer += fmt::format(" {}", winner.bid);
            return answer;
          }};
}

Auction valuations(int bidders, int goods) {
  Values values;
  for (int bidder = 0; bidder < bidders; ++bidder) {
    std::ranges::copy(values_of(generate("ndcs", goods, bidder)), std::back_inserter(values));
  }
  return Auction::from_tables(Tables::from_host(std::move(values), goods));
}

}  // namespace

Auction scattered_bids(int goods, int count) {
  detail::Dice dice(count);
  std::vector<Bid> bids;
  for (int bidder = 0; bidder < count; ++bidder) {
    std::vector<int> bundle = dice.order(goods);
    bundle.resize(4);
    bids.push_back({bidder, bundle, 1 + dice.uniform()});
  }
  return Auction::from_bids(goods, std::move(bids));
}

std::vector<LongRun> long_runs() {
  const int less = kSanitized ? 3 : 0;
  return {
      game_run("the DP", generate("uniform", 22 - less), {.method = Method::dp}),
      game_run("the DP among ties", generate("team-skill", 22 - less), {.method = Method::dp}),
      game_run("the DP in layers", generate("normal", 21 - less),
               {.method = Method::dp, .max_coalitions = 4, .top = 3}),
      game_run("pruning", generate("normal", 24 - less), {.method = Method::prune}),
      game_run("pruning among ties", generate("integer-ties", 23 - less),
               {.method = Method::prune}),
      game_run("pruning's search", generate("team-skill", 19 - less), {.method = Method::prune}),
      game_run("pruning small coalitions", generate("ndcs", 36 - 2 * less),
               {.method = Method::prune, .max_size = 5}),
      auction_run("the bidders' DP", valuations(4, 18 - less), Method::dp, Payments::vcg),
      auction_run("pruning bundles", valuations(3, 17 - less), Method::prune, Payments::vcg),
      auction_run("the wide search", scattered_bids(140, kSanitized ? 160 : 280), Method::prune,
                  Payments::none)};
}

}  // namespace coalix::test
