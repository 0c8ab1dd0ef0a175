#include "sell_outcome.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ranges>

#include "model/book.hpp"
#include "outcome_parts.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

/// An expected amount has no last digit, and the JSON has more.
std::string expected_number(double amount) {
  return std::abs(amount) < 1e7 ? fmt::format("{:.7g}", amount) : fmt::format("{:.0f}", amount);
}

std::string decisions_as_text(std::span<const Decision> decisions, const Book& book) {
  std::vector<std::array<std::string, 4>> rows{{"value", "floor", "answer", "request"}};
  for (std::size_t i = 0; const auto& [floor, accept] : decisions) {
    const std::optional<int> period = book.arrivals[i].period;
    const Bid& bid = book.bids[i++];
    if (period > 1) continue;
    rows.push_back(
        {text_number(bid.value), std::isnan(floor) ? "-" : expected_number(floor),
         accept ? "accept" : "refuse",
         bundle_as_text(bid, book) + (std::isnan(floor) ? ", of which too few are left" : "")});
  }
  if (rows.size() == 1) return "No request comes in the first period.\n";
  const auto width = [&](std::size_t column) {
    return std::ranges::max(rows |
                            std::views::transform([=](auto& row) { return row[column].size(); }));
  };
  const std::size_t values = width(0);
  const std::size_t floors = width(1);
  std::string text = "In the first period, take a request if its value reaches its floor:\n";
  for (const auto& [value, floor, answer, request] : rows) {
    text +=
        fmt::format("  {:>{}}  {:>{}}  {}  {}\n", value, values, floor, floors, answer, request);
  }
  return text;
}

}  // namespace

std::string as_text(const SellOutcome& outcome) {
  const SellResult& result = outcome.result;
  if (!outcome.input) return {};
  std::string text = printable(outcome.input->description) + '\n';
  if (std::isnan(result.value)) return text;
  const std::optional<int> periods = outcome.options.periods;
  text += fmt::format("The expected revenue{} is {}{}.\n",
                      periods ? " in " + format_count(*periods, "period") : "",
                      expected_number(result.value),
                      periods ? "" : fmt::format(", give or take {:.2g}", result.error));
  if (!std::isnan(result.first_come_value)) {
    text += fmt::format("First come, first served would earn {}.\n",
                        expected_number(result.first_come_value));
  }
  if (result.requests.empty()) return text;
  return text + decisions_as_text(result.requests, Book::of(outcome.input->auction)) +
         fmt::format("Found on the {} in {}.\n", result.device == Device::gpu ? "GPU" : "CPU",
                     format_duration(result.seconds.solve));
}

std::string as_json(const SellOutcome& outcome) {
  const SellResult& result = outcome.result;
  const Book nothing;
  const Book& book = outcome.input ? Book::of(outcome.input->auction) : nothing;
  JsonWriter json;
  const auto write_request = [&](std::size_t i) {
    json.object([&] {
      json.field("bid", book.id(i));
      write_bundle(json, book.bids[i], book);
      json.field("value", book.bids[i].value);
      if (book.arrivals[i].period) json.field("period", book.arrivals[i].period);
      json.field("floor", result.requests[i].floor);
      json.field("accept", result.requests[i].accept);
    });
  };
  const auto write_answer = [&] {
    json.field("error", result.error);
    json.field("first_come_value", result.first_come_value);
    json.field_or_null("requests", !result.requests.empty(), [&] {
      json.list(std::views::iota(std::size_t{0}, result.requests.size()), write_request);
    });
  };
  return CommonKeys::of(outcome).line(json, write_answer, [] {});
}

}  // namespace coalix::cli
