#include "io/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/iterator/transform_iterator.hpp>
#include <coalix/error.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "io/cells/json_text.hpp"
#include "io/cells/text.hpp"
#include "io/option_values.hpp"
#include "model/source.hpp"

namespace coalix::detail {
namespace {

using nlohmann::json;
using reference::AuctionClaim, reference::Claim, reference::ClaimedCoalition,
    reference::ClaimedPartition, reference::ClaimedWinner, reference::ClaimKind;

constexpr std::size_t kMostBytes = 1 << 27;
constexpr double kTreeBytesPerByte = 16;
constexpr std::ptrdiff_t kBytesPerPoll = 1 << 16;

json parse(std::string_view bytes, const std::function<void()>& poll) try {
  if (bytes.size() > kMostBytes) {
    throw InputError(
        fmt::format("a result may take {}, and this is larger; the game or auction comes first, "
                    "then its result",
                    format_bytes(kMostBytes)));
  }
  const std::string_view text = as_utf8(bytes);
  check_json_depth(text);
  // The tree takes memory even to free itself, so it must not be what runs out.
  require_host_bytes(kTreeBytesPerByte * static_cast<double>(text.size()), "reading the result");
  const auto polling = [&](const char& byte) {
    if ((&byte - text.data()) % kBytesPerPoll == 0) poll();
    return byte;
  };
  return json::parse(boost::make_transform_iterator(text.begin(), polling),
                     boost::make_transform_iterator(text.end(), polling));
} catch (const json::exception& error) {
  throw InputError(
      fmt::format("this is not JSON ({}); write a result with solve --json or auction --json",
                  json_fault(error)));
}

/// The value at a key, unless that is absent or null.
const json* field(const json& object, const char* key, bool (json::*has_type)() const noexcept,
                  std::string_view type) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return nullptr;
  if (!std::invoke(has_type, *found)) throw InputError(fmt::format("\"{}\" must be {}", key, type));
  return &*found;
}

std::optional<double> number_at(const json& object, const char* key) {
  const json* number = field(object, key, &json::is_number, "a number");
  return number != nullptr ? std::optional(number->get<double>()) : std::nullopt;
}

std::string text_at(const json& object, const char* key) {
  const json* text = field(object, key, &json::is_string, "a string");
  return text != nullptr ? text->get<std::string>() : "";
}

ClaimKind kind_of(const std::string& status) {
  if (status == "optimal") return ClaimKind::optimal;
  if (status == "infeasible") return ClaimKind::infeasible;
  for (const char* limit :
       {"time_limit", "gap_limit", "interrupted", "memory_limit", "no_device"}) {
    if (status == limit) return ClaimKind::unfinished;
  }
  if (status == "error") throw InputError("its status is error, so there is nothing to check");
  throw InputError(
      fmt::format("found {}; write a result with solve --json or auction --json",
                  status.empty() ? "no \"status\"" : "the unknown status " + quote(status)));
}

std::optional<bool> minimizes(const std::string& sense) {
  if (sense.empty()) return std::nullopt;
  if (sense == "minimize" || sense == "maximize") return sense == "minimize";
  throw InputError(fmt::format("\"sense\" must be maximize or minimize, not {}", quote(sense)));
}

std::vector<std::string> names_at(const json& object, const char* key, std::string_view owner) {
  const json* names = field(object, key, &json::is_array, "a list");
  if (names == nullptr || !std::ranges::all_of(*names, &json::is_string)) {
    throw InputError(
        fmt::format("each {} must have \"{}\", a list of names in quotes", owner, key));
  }
  return names->get<std::vector<std::string>>();
}

ClaimedCoalition coalition_of(const json& object) {
  return {names_at(object, "members", "coalition"), number_at(object, "value")};
}

std::optional<std::vector<ClaimedCoalition>> coalitions_in(const json& object) {
  const json* list = field(object, "coalitions", &json::is_array, "a list");
  if (list == nullptr) return std::nullopt;
  std::vector<ClaimedCoalition> coalitions;
  for (const json& coalition : *list) coalitions.push_back(coalition_of(coalition));
  return coalitions;
}

ClaimedPartition alternative_of(const json& object) {
  auto coalitions = coalitions_in(object);
  if (!coalitions) throw InputError("each alternative must have \"coalitions\"");
  return {std::move(*coalitions), number_at(object, "value")};
}

std::optional<reference::NamedAmounts> amounts_at(const json& result, const char* key,
                                                  std::string_view noun) {
  const json* amounts = field(result, key, &json::is_object, "an object");
  if (amounts == nullptr) return std::nullopt;
  reference::NamedAmounts named;
  for (const auto& [name, amount] : amounts->items()) {
    if (!amount.is_number()) {
      throw InputError(fmt::format("the {} of {} must be a number", noun, quote(name)));
    }
    named.emplace_back(name, amount.get<double>());
  }
  return named;
}

reference::NamedAmounts prices_in(const json& result) {
  return amounts_at(result, "prices", "price").value_or(reference::NamedAmounts());
}

std::optional<std::vector<ClaimedWinner>> winners_in(const json& object) {
  const json* list = field(object, "winners", &json::is_array, "a list");
  if (list == nullptr) return std::nullopt;
  std::vector<ClaimedWinner> winners;
  for (const json& winner : *list) {
    winners.push_back({text_at(winner, "bidder"), text_at(winner, "bid"),
                       names_at(winner, "goods", "winner"), number_at(winner, "value"),
                       number_at(winner, "payment"), amounts_at(winner, "quantities", "quantity")});
  }
  return winners;
}

std::optional<std::vector<reference::ClaimedLoser>> losers_in(const json& result) {
  const json* list = field(result, "losers", &json::is_array, "a list");
  if (list == nullptr) return std::nullopt;
  std::vector<reference::ClaimedLoser> losers;
  for (const json& loser : *list) {
    losers.push_back(
        {text_at(loser, "bidder"), text_at(loser, "bid"), number_at(loser, "shortfall")});
  }
  return losers;
}

/// One of some OptionWords, or else `none`.
template <class Rule>
Rule rule_at(const json& result, const char* key, const auto& words) {
  const std::string name = text_at(result, key);
  return name.empty() ? Rule::none : meaning_of(fmt::format("\"{}\"", key), words, name);
}

void add_payoffs_in(const json& result, Claim& claim) {
  claim.payoff_rule = rule_at<Payoffs>(result, "payoff_rule", kPayoffsWords);
  claim.payoffs = amounts_at(result, "payoffs", "payoff");
  claim.epsilon = number_at(result, "epsilon");
  if (const json* stable = field(result, "stable", &json::is_boolean, "true or false")) {
    claim.stable = stable->get<bool>();
  }
  if (const json* blocking = field(result, "blocking", &json::is_object, "an object")) {
    claim.blocking = coalition_of(*blocking);
  }
  if (const json* tempted = field(result, "tempted", &json::is_object, "an object")) {
    claim.tempted = coalition_of(*tempted);
    claim.excess = number_at(*tempted, "excess");
  }
  if (const json* alone = field(result, "alone", &json::is_object, "an object")) {
    auto& amounts = claim.alone.emplace();
    for (const auto& [name, value] : alone->items()) {
      if (value.is_number()) amounts.emplace_back(name, value.get<double>());
    }
  }
  const json* shared = field(result, "shared", &json::is_boolean, "true or false");
  claim.is_shared = shared != nullptr && shared->get<bool>();
  claim.is_sampled = result.contains("errors");
}

}  // namespace

Claim parse_result(std::string_view bytes, const std::function<void()>& poll) {
  const json result = parse(bytes, poll);
  if (result.contains("winners")) {
    throw InputError("this is an auction's result, not a game's; to verify it, give --auction");
  }
  Claim claim{kind_of(text_at(result, "status")), minimizes(text_at(result, "sense")),
              number_at(result, "agents"), number_at(result, "value"), number_at(result, "bound")};
  claim.coalitions = coalitions_in(result);
  if (const json* list = field(result, "alternatives", &json::is_array, "a list")) {
    for (const json& entry : *list) claim.alternatives.push_back(alternative_of(entry));
  }
  claim.prices = prices_in(result);
  add_payoffs_in(result, claim);
  return claim;
}

AuctionClaim parse_auction_result(std::string_view bytes, const std::function<void()>& poll) {
  const json result = parse(bytes, poll);
  AuctionClaim claim{kind_of(text_at(result, "status")),
                     number_at(result, "value"),
                     number_at(result, "bound"),
                     number_at(result, "reserve"),
                     number_at(result, "revenue"),
                     winners_in(result),
                     prices_in(result)};
  if (result.contains("coalitions")) {
    throw InputError(
        "this is a game's result, not an auction's; to verify it, leave out --auction");
  }
  claim.payment_rule = rule_at<Payments>(result, "payment_rule", kPaymentsWords);
  claim.procures = minimizes(text_at(result, "sense"));
  claim.unsold = amounts_at(result, "unsold", "count");
  claim.surplus = amounts_at(result, "surplus", "count");
  claim.elsewhere = amounts_at(result, "elsewhere", "count");
  claim.losers = losers_in(result);
  if (claim.reserve && (*claim.reserve < 0 || *claim.reserve > kLargestValue)) {
    throw InputError(fmt::format("\"reserve\" must be from 0 to {}", kLargestValue));
  }
  if (const json* list = field(result, "alternatives", &json::is_array, "a list")) {
    for (const json& entry : *list) {
      auto winners = winners_in(entry);
      if (!winners) throw InputError("each alternative must have \"winners\"");
      claim.alternatives.push_back({std::move(*winners), number_at(entry, "value")});
    }
  }
  return claim;
}

}  // namespace coalix::detail
