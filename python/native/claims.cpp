// What a result says, in the form that the checker takes.
#include <nanobind/stl/pair.h>

#include <cmath>

#include "keywords.hpp"
#include "verify/claim.hpp"

namespace coalix::python {
namespace {

using namespace detail;
using reference::AuctionClaim, reference::Claim, reference::ClaimedAllocation,
    reference::ClaimedCoalition, reference::ClaimedLoser, reference::ClaimedPartition,
    reference::ClaimedWinner, reference::ClaimKind, reference::NamedAmounts;

constexpr auto kStatusWords =
    std::to_array<OptionWord<ClaimKind>>({{"optimal", ClaimKind::optimal},
                                          {"infeasible", ClaimKind::infeasible},
                                          {"time_limit", ClaimKind::unfinished},
                                          {"gap_limit", ClaimKind::unfinished},
                                          {"interrupted", ClaimKind::unfinished},
                                          {"memory_limit", ClaimKind::unfinished},
                                          {"no_device", ClaimKind::unfinished}});

/// No comparison would refute a NaN.
double finite_amount(std::string_view name, double amount) {
  if (std::isfinite(amount)) return amount;
  throw InputError(fmt::format("a result's {} must be finite, not {}", option_name(name), amount));
}

double as_amount(std::string_view name, nb::handle given) {
  return finite_amount(name, as<double>(name, given));
}

NamedAmounts as_amounts(std::string_view name, nb::handle given) {
  auto amounts = as<NamedAmounts>(name, given);
  for (const auto& named : amounts) finite_amount(name, named.second);
  return amounts;
}

void bind_game_claims(nb::module_& module) {
  constexpr auto as_coalitions = as<std::vector<ClaimedCoalition>>;
  bind_struct<ClaimedCoalition>(module, "ClaimedCoalition",
                                {{"members", &ClaimedCoalition::members, as<Labels>},
                                 {"value", &ClaimedCoalition::value, as_amount}});
  bind_struct<ClaimedPartition>(module, "ClaimedPartition",
                                {{"coalitions", &ClaimedPartition::coalitions, as_coalitions},
                                 {"value", &ClaimedPartition::value, as_amount}});
  bind_struct<Claim>(module, "Claim",
                     {{"status", &Claim::kind, as_word(kStatusWords)},
                      {"agents", &Claim::agents, as_amount},
                      {"value", &Claim::value, as_amount},
                      {"bound", &Claim::bound, as_amount},
                      {"coalitions", &Claim::coalitions, as_coalitions},
                      {"prices", &Claim::prices, as_amounts},
                      {"alternatives", &Claim::alternatives, as<std::vector<ClaimedPartition>>},
                      {"payoff_rule", &Claim::payoff_rule, as_word(kPayoffsWords)},
                      {"payoffs", &Claim::payoffs, as_amounts},
                      {"epsilon", &Claim::epsilon, as_amount},
                      {"stable", &Claim::stable, as<bool>},
                      {"shared", &Claim::is_shared, as<bool>},
                      {"sampled", &Claim::is_sampled, as<bool>},
                      {"alone", &Claim::alone, as_amounts},
                      {"tempted", &Claim::tempted, as<ClaimedCoalition>},
                      {"excess", &Claim::excess, as_amount},
                      {"blocking", &Claim::blocking, as<ClaimedCoalition>}});
}

void bind_auction_claims(nb::module_& module) {
  constexpr auto as_winners = as<std::vector<ClaimedWinner>>;
  bind_struct<ClaimedWinner>(module, "ClaimedWinner",
                             {{"bidder", &ClaimedWinner::bidder, as<std::string>},
                              {"bid", &ClaimedWinner::bid, as<std::string>},
                              {"goods", &ClaimedWinner::goods, as<Labels>},
                              {"value", &ClaimedWinner::value, as_amount},
                              {"payment", &ClaimedWinner::payment, as_amount},
                              {"quantities", &ClaimedWinner::quantities, as_amounts}});
  bind_struct<ClaimedLoser>(module, "ClaimedLoser",
                            {{"bidder", &ClaimedLoser::bidder, as<std::string>},
                             {"bid", &ClaimedLoser::bid, as<std::string>},
                             {"shortfall", &ClaimedLoser::shortfall, as_amount}});
  bind_struct<ClaimedAllocation>(module, "ClaimedAllocation",
                                 {{"winners", &ClaimedAllocation::winners, as_winners},
                                  {"value", &ClaimedAllocation::value, as_amount}});
  bind_struct<AuctionClaim>(
      module, "AuctionClaim",
      {{"status", &AuctionClaim::kind, as_word(kStatusWords)},
       {"value", &AuctionClaim::value, as_amount},
       {"bound", &AuctionClaim::bound, as_amount},
       {"revenue", &AuctionClaim::revenue, as_amount},
       {"winners", &AuctionClaim::winners, as_winners},
       {"prices", &AuctionClaim::prices, as_amounts},
       {"alternatives", &AuctionClaim::alternatives, as<std::vector<ClaimedAllocation>>},
       {"procures", &AuctionClaim::procures, as<bool>},
       {"unsold", &AuctionClaim::unsold, as_amounts},
       {"surplus", &AuctionClaim::surplus, as_amounts},
       {"elsewhere", &AuctionClaim::elsewhere, as_amounts},
       {"losers", &AuctionClaim::losers, as<std::vector<ClaimedLoser>>},
       {"payment_rule", &AuctionClaim::payment_rule, as_word(kPaymentsWords)}});
}

}  // namespace

void bind_claims(nb::module_& module) {
  bind_game_claims(module);
  bind_auction_claims(module);
}

}  // namespace coalix::python
