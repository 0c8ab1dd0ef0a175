#include "api/identity.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/option_names.hpp"
#include "base/shared_work.hpp"
#include "model/list.hpp"
#include "model/pair_weights.hpp"
#include "model/wide_list.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {
namespace {

constexpr int kRunBits = 12;
constexpr std::uint64_t kRunsPerPiece = 256;
constexpr std::uint64_t kSampledRuns = 16;

/// Of a function's values, at most 2^32 are read, or a restart could take as long as the solve.
constexpr std::uint64_t kMostRunsOfFunction = bit(32 - kRunBits);

/// Runs of values, spread over the table. Each counts with its place, and in any order.
Digest digest_of_table(const Source& source, Scrutiny scrutiny, Planner& planner) {
  Context& context = planner.context;
  const Blocks runs({0, first_agents(source.agents())}, kRunBits);
  const bool is_function = source.watched([] {}) != nullptr;
  const std::uint64_t of_whole = is_function ? kMostRunsOfFunction : runs.count();
  const std::uint64_t most = scrutiny == Scrutiny::sample ? kSampledRuns : of_whole;
  const std::uint64_t count = std::min(most, runs.count());
  const std::shared_ptr<Backend> gpu =
      source.home() == Home::gpu ? planner.open(source, Device::gpu) : nullptr;

  std::vector<Digest> sums((count + kRunsPerPiece - 1) / kRunsPerPiece);
  const auto add_up = [&](std::size_t piece) {
    std::vector<double> scratch(runs.block_size());
    for (std::uint64_t i = piece * kRunsPerPiece; i < std::min(count, (piece + 1) * kRunsPerPiece);
         ++i) {
      const Cube run = runs[count < runs.count() ? scattered(i, runs.count()) : i];
      if (gpu) {
        std::vector<Mask> coalitions(run.size());
        std::iota(coalitions.begin(), coalitions.end(), run.fixed);
        scratch = gpu->gather(coalitions);
      }
      const double* values =
          gpu ? scratch.data() : source.read(run, Sense::maximize, scratch.data());
      sums[piece] += digest_of(run.fixed, std::span(values, run.size()));
      if (on_calling_thread()) context.advance_blindly();
    }
  };
  if (scrutiny == Scrutiny::sample) {
    add_up(0);
  } else {
    deal_out(std::span(sums), context, gpu ? 1 : context.threads(), add_up);
  }
  return std::reduce(sums.begin(), sums.end());
}

/// Lines are left out, so that a list may be sorted or given comments.
Digest digest_of_values(const Source& source, Scrutiny scrutiny, Planner& planner) {
  if (source.is_costly()) {
    throw InputError(fmt::format(
        "{} could not tell one callable from another; give the values as a list or a table",
        option_name("checkpoint")));
  }
  return digest_by([&](Writer& writer) {
    writer(source.agents());
    if (const std::optional<Digest> recipe = source.recipe()) {
      writer(*recipe);
    } else if (const PairWeights* pairs = source.pair_weights()) {
      writer(pairs->weights(), pairs->divisor());
    } else if (const WideList* wide = source.wide_list()) {
      for (const Column column : wide->columns().all()) writer(column.members, column.value);
    } else if (const auto* list = dynamic_cast<const ListSource*>(&source)) {
      writer(list->listed() != nullptr);
      for (const Listing& listing : list->listings()) writer(listing.coalition, listing.value);
    } else {
      writer(digest_of_table(source, scrutiny, planner));
    }
  });
}

/// In whatever order the rules and their agents were given.
Digest digest_of_rules(int agents, const Options& options) {
  const WideRules rules(agents, options);
  std::set<std::set<int>> apart;
  for (const std::vector<int>& group : options.apart) apart.emplace(group.begin(), group.end());
  std::set<std::tuple<std::set<int>, int, int>> quotas;
  for (const Quota& quota : options.quota) {
    quotas.emplace(std::set(quota.agents.begin(), quota.agents.end()), quota.least, quota.most);
  }
  return digest_of(options.minimize, rules.min_size, rules.max_size, rules.count, rules.together,
                   apart, rules.neighbours, quotas);
}

}  // namespace

Identity identity_of(const Source& source, const Options& options, Scrutiny scrutiny,
                     Planner& planner) {
  return {digest_of_values(source, scrutiny, planner), digest_of_rules(source.agents(), options)};
}

Identity identity_of(const AuctionTerms& terms, Scrutiny scrutiny, Planner& planner) {
  const Book& book = terms.book;
  const Digest values = digest_by([&](Writer& writer) {
    writer(book.goods.size(), book.bids.size());
    for (const Bid& bid : book.bids) {
      writer(bid.bidder, bid.goods, bid.quantities, bid.dummies, bid.value);
    }
    for (const auto& table : book.tables) writer(digest_of_values(*table, scrutiny, planner));
  });
  const Digest rules = digest_by([&](Writer& writer) {
    writer(book.rule, terms.procures, terms.allows_surplus, terms.winners,
           terms.unit_limit(AuctionTerms::kAnyGood));
    for (int good = 0; good < std::ssize(book.goods); ++good) {
      writer(book.quantity(good), terms.reserve(good), terms.unit_limit(good));
    }
  });
  return {values, rules};
}

}  // namespace coalix::detail
