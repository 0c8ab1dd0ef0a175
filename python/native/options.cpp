// The options for reading, solving and checking.
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include <coalix/coalix.hpp>

#include "io/named_rules.hpp"
#include "keywords.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::python {
namespace {

using namespace detail;
using reference::AuctionCheckOptions, reference::VerifyOptions;

bool as_switch(std::string_view name, nb::handle given) {
  for (const bool value : {false, true}) {
    if (given.equal(nb::bool_(value))) return value;
  }
  throw InputError(
      fmt::format("{} takes True or False, not {}", option_name(name), quote(text_of(given))));
}

std::string as_text(std::string_view /*name*/, nb::handle given) { return text_of(given); }

std::string as_path(std::string_view /*name*/, nb::handle given) {
  return path_of(nb::cast<nb::bytes>(given));
}

Format as_auction_format(std::string_view /*name*/, nb::handle given) {
  return as_word(kAuctionFormatWords)("format", given);
}

LayoutRunner as_layout(std::string_view /*name*/, nb::handle given) {
  return builtin_layout(text_of(given));
}

/// Adds the keywords that every kind of solve has.
template <class AnyOptions>
std::vector<Keyword<AnyOptions>> for_solving(std::vector<Keyword<AnyOptions>> keywords) {
  keywords.insert(keywords.end(), {{"device", &AnyOptions::device, as_word(kDeviceWords)},
                                   {"threads", &AnyOptions::threads, as_number(kThreadsRange)},
                                   {"time_limit", &AnyOptions::time_limit, as_number<double>()}});
  return keywords;
}

/// The same, and those of a search.
template <class AnyOptions>
std::vector<Keyword<AnyOptions>> for_searching(std::vector<Keyword<AnyOptions>> keywords) {
  keywords.insert(keywords.end(),
                  {{"method", &AnyOptions::method, as_word(kMethodWords)},
                   {"gap", &AnyOptions::gap, as_number<double>()},
                   {"top", &AnyOptions::top, as_number(kTopRange)},
                   {"checkpoint", &AnyOptions::checkpoint, as_path},
                   {"checkpoint_every", &AnyOptions::checkpoint_every, as_number<double>()}});
  return for_solving(std::move(keywords));
}

/// Adds the rules that name no agents.
template <class AnyOptions>
std::vector<Keyword<AnyOptions>> with_rules(std::vector<Keyword<AnyOptions>> keywords) {
  const auto as_limit = as_number(kLimitRange);
  keywords.insert(keywords.end(), {{"minimize", &AnyOptions::minimize, as_switch},
                                   {"min_size", &AnyOptions::min_size, as_limit},
                                   {"max_size", &AnyOptions::max_size, as_limit},
                                   {"min_coalitions", &AnyOptions::min_coalitions, as_limit},
                                   {"max_coalitions", &AnyOptions::max_coalitions, as_limit}});
  return keywords;
}

std::vector<UnitLimit> as_unit_limits(std::string_view name, nb::handle given) {
  std::vector<UnitLimit> limits;
  for (const nb::handle limit : given) {
    limits.push_back({number_of<int>(name, limit[1]), as<std::optional<int>>(name, limit[0])});
  }
  return limits;
}

/// The same for an auction.
template <class AnyOptions>
std::vector<Keyword<AnyOptions>> with_terms(std::vector<Keyword<AnyOptions>> keywords) {
  keywords.insert(keywords.end(), {{"reserve", &AnyOptions::reserve, as_number(kReserveRange)},
                                   {"procure", &AnyOptions::procure, as_switch},
                                   {"exact_demand", &AnyOptions::exact_demand, as_switch},
                                   {"max_winners", &AnyOptions::max_winners, as_number<int>()},
                                   {"min_winners", &AnyOptions::min_winners, as_number<int>()},
                                   {"max_units", &AnyOptions::max_units, as_unit_limits}});
  return keywords;
}

void bind_reading_options(nb::module_& module) {
  bind_struct<ReadOptions>(module, "ReadOptions",
                           {{"format", &ReadOptions::format, as_word(kFormatWords)},
                            {"order", &ReadOptions::order, as_word(kOrderWords)},
                            {"dtype", &ReadOptions::dtype, as_word(kDtypeWords)},
                            {"keys", &ReadOptions::keys, as_word(kKeysWords)},
                            {"missing", &ReadOptions::missing, as_word(kMissingWords)},
                            {"names", &ReadOptions::names, as<Labels>},
                            {"coalition_column", &ReadOptions::coalition_column, as_text},
                            {"value_column", &ReadOptions::value_column, as_text},
                            {"modularity", &ReadOptions::modularity, as_switch},
                            {"resolution", &ReadOptions::resolution, as_number(kResolutionRange)},
                            {"directed", &ReadOptions::directed, as_switch},
                            {"encoding", &ReadOptions::encoding, as_text},
                            {"sheet", &ReadOptions::sheet, as_text},
                            {"bids", &ReadOptions::bids, as_word(kBidsWords)},
                            {"stock", &ReadOptions::stock, as<GoodsTable>},
                            {"requests", &ReadOptions::requests, as_switch},
                            {"auction_format", &ReadOptions::format, as_auction_format}});
}

}  // namespace

void bind_options(nb::module_& module) {
  bind_reading_options(module);
  bind_struct<NamedRules>(module, "NamedRules",
                          {{"together", &NamedRules::together, as<std::vector<Labels>>},
                           {"apart", &NamedRules::apart, as<std::vector<Labels>>},
                           {"graph_file", &NamedRules::graph_file, as_path},
                           {"quota", &NamedRules::quota, as<Labels>},
                           {"attributes_file", &NamedRules::attributes_file, as_path},
                           {"attributes", &NamedRules::attributes, as<std::vector<Labels>>},
                           {"edges", &NamedRules::edges, as<decltype(NamedRules::edges)>}});
  bind_struct(module, "Options",
              for_searching(with_rules<Options>(
                  {{"layout", &Options::layout, as_layout},
                   {"maximize", &Options::maximize, as_switch},
                   {"random_seed", &Options::random_seed, as_number<std::uint64_t>()},
                   {"samples", &Options::samples, as_number(kLimitRange)},
                   {"payoffs", &Options::payoffs, as_word(kPayoffsWords)}})));
  bind_struct(module, "BatchOptions",
              for_solving<BatchOptions>({{"minimize", &BatchOptions::minimize, as_switch}}));
  bind_struct(module, "AuctionOptions",
              for_searching(with_terms<AuctionOptions>(
                  {{"payments", &AuctionOptions::payments, as_word(kPaymentsWords)},
                   {"shortfalls", &AuctionOptions::shortfalls, as_switch}})));
  bind_struct(module, "SellOptions",
              for_solving<SellOptions>({{"periods", &SellOptions::periods, as_number(kLimitRange)},
                                        {"discount", &SellOptions::discount, as_number<double>()},
                                        {"left", &SellOptions::left, as<UnitsLeft>},
                                        {"values", &SellOptions::values, as_path}}));
  bind_struct(
      module, "VerifyOptions",
      with_rules<VerifyOptions>({{"threads", &VerifyOptions::threads, as_number(kThreadsRange)}}));
  bind_struct(module, "AuctionCheckOptions", with_terms<AuctionCheckOptions>({}));
}

}  // namespace coalix::python
