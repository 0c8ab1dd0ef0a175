#include "io/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/file.hpp"
#include "io/json_text.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

using nlohmann::json;
using reference::Claim;

constexpr std::size_t kMostBytes = 1 << 27;

json parse(std::string_view text) try {
  check_json_depth(text);
  return json::parse(text);
} catch (const json::exception& error) {
  throw InputError(
      fmt::format("this is not JSON ({}); write a result with solve --json", json_fault(error)));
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

Claim::Kind kind_of(const std::string& status) {
  if (status == "optimal") return Claim::Kind::optimal;
  if (status == "infeasible") return Claim::Kind::infeasible;
  for (const char* limit : {"time_limit", "interrupted", "memory_limit", "no_device"}) {
    if (status == limit) return Claim::Kind::unfinished;
  }
  if (status == "error") throw InputError("its status is error, so there is nothing to check");
  throw InputError(
      fmt::format("found {}; write a result with solve --json",
                  status.empty() ? "no \"status\"" : "the unknown status " + quote(status)));
}

std::optional<bool> minimizes(const std::string& sense) {
  if (sense.empty()) return std::nullopt;
  if (sense == "minimize" || sense == "maximize") return sense == "minimize";
  throw InputError(fmt::format("\"sense\" must be maximize or minimize, not {}", quote(sense)));
}

Claim::Coalition coalition_of(const json& object) {
  const json* members = field(object, "members", &json::is_array, "a list");
  if (members == nullptr || !std::ranges::all_of(*members, &json::is_string)) {
    throw InputError("each coalition must have \"members\", a list of names in quotes");
  }
  return {members->get<std::vector<std::string>>(), number_at(object, "value")};
}

std::optional<std::vector<Claim::Coalition>> coalitions_in(const json& object) {
  const json* list = field(object, "coalitions", &json::is_array, "a list");
  if (list == nullptr) return std::nullopt;
  std::vector<Claim::Coalition> coalitions;
  for (const json& coalition : *list) coalitions.push_back(coalition_of(coalition));
  return coalitions;
}

Claim::Alternative alternative_of(const json& object) {
  auto coalitions = coalitions_in(object);
  if (!coalitions) throw InputError("each alternative must have \"coalitions\"");
  return {std::move(*coalitions), number_at(object, "value")};
}

}  // namespace

Claim parse_result(std::string_view bytes) {
  if (bytes.size() > kMostBytes) {
    throw InputError(fmt::format(
        "a result may take {}, and this is larger; the game comes first, then its result",
        format_bytes(kMostBytes)));
  }
  const json result = parse(as_text(bytes));
  Claim claim{kind_of(text_at(result, "status")), minimizes(text_at(result, "sense")),
              number_at(result, "agents"), number_at(result, "value"), number_at(result, "bound")};
  claim.coalitions = coalitions_in(result);
  if (const json* list = field(result, "alternatives", &json::is_array, "a list")) {
    for (const json& entry : *list) claim.alternatives.push_back(alternative_of(entry));
  }
  if (const json* prices = field(result, "prices", &json::is_object, "an object")) {
    for (const auto& [name, price] : prices->items()) {
      if (!price.is_number()) {
        throw InputError(fmt::format("the price of {} must be a number", quote(name)));
      }
      claim.prices.emplace_back(name, price.get<double>());
    }
  }
  return claim;
}

}  // namespace coalix::detail
