#include "auction_outcome.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/decimal.hpp"
#include "io/option_values.hpp"
#include "model/book.hpp"
#include "outcome_parts.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

void write_winners(JsonWriter& json, const std::vector<Winner>& winners, const Book& book) {
  json.list(winners, [&](const Winner& winner) {
    json.object([&] {
      json.field("bidder", book.bidders[winner.bidder]);
      json.field("bid", book.id(winner.bid));
      write_bundle(json, winner, book);
      json.field("value", winner.value);
      json.field("payment", winner.payment);
    });
  });
}

void write_units(JsonWriter& json, std::span<const std::int64_t> units, const Book& book) {
  json.object([&] {
    for (std::size_t good = 0; good < units.size(); ++good) {
      if (units[good] > 0) json.field(book.goods[good], static_cast<double>(units[good]));
    }
  });
}

void write_losers(JsonWriter& json, std::span<const Loser> losers, const Book& book) {
  json.list(losers, [&](const Loser& loser) {
    json.object([&] {
      json.field("bidder", book.bidders[loser.bidder]);
      json.field("bid", book.id(loser.bid));
      json.field("shortfall", loser.shortfall);
    });
  });
}

/// In a table the bundle says which bid it is.
std::string winner_as_text(const Winner& winner, const Book& book) {
  return fmt::format("{} wins {}{}", printable(book.bidders[winner.bidder]),
                     bundle_as_text(winner, book),
                     book.tables.empty() ? " with bid " + printable(book.id(winner.bid)) : "");
}

/// Adds a line for these units of each good, if there are any. `reserve` is for those that have
/// none.
void add_rest(std::string_view label, std::span<const std::int64_t> units, const Book& book,
              std::optional<double> reserve, std::vector<Line>& lines) {
  std::vector<std::string> lots;
  std::vector<int> places;
  Total worth;
  for (std::size_t good = 0; good < units.size(); ++good) {
    if (units[good] == 0) continue;
    places.push_back(static_cast<int>(lots.size()));
    lots.push_back(with_units(book.goods[good], units[good]));
    const std::optional<double> own = book.stock.empty() ? std::nullopt : book.stock[good].reserve;
    if (reserve) worth.add(own.value_or(*reserve), static_cast<double>(units[good]));
  }
  if (lots.empty()) return;
  std::string note = worth.rounded() > 0 ? ", at the reserve" : "";
  if (!note.empty() && book.stock.empty()) {
    note += fmt::format(" of {} a good", reserve.value_or(0));
  }
  lines.push_back(
      {short_number(worth.rounded()),
       fmt::format("{}: {}{}", label, printable(format_some_agents(places, lots)), note)});
}

std::string winners_as_text(const AuctionOutcome& outcome, const Book& book) {
  const AuctionResult& result = outcome.result;
  std::vector<Line> lines;
  for (const Winner& winner : result.winners) {
    Line& line = lines.emplace_back(Line{text_number(winner.value), winner_as_text(winner, book)});
    if (std::isnan(winner.payment)) continue;
    line.text +=
        (outcome.options.procure ? ", and is paid " : ", and pays ") + short_number(winner.payment);
  }
  add_rest("unsold", result.unsold, book, outcome.options.reserve, lines);
  add_rest("bought elsewhere", result.elsewhere, book, outcome.options.reserve, lines);
  add_rest("surplus", result.surplus, book, std::nullopt, lines);
  return aligned(lines);
}

std::string payments_as_text(const AuctionOutcome& outcome) {
  const AuctionResult& result = outcome.result;
  const Payments rule = outcome.options.payments;
  if (std::isnan(result.revenue)) {
    return fmt::format("There are no payments, since {}.\n",
                       result.status == Status::optimal ? "a supplier cannot be done without"
                                                        : "the work was not finished");
  }
  const std::string_view name = rule == Payments::vcg ? "VCG" : word_for(kPaymentsWords, rule);
  return outcome.options.procure
             ? fmt::format("The {} payments come to {}.\n", name, short_number(result.revenue))
             : fmt::format("The revenue from {} payments is {}.\n", name,
                           short_number(result.revenue));
}

std::string losers_as_text(std::span<const Loser> losers, bool procures, const Book& book) {
  if (losers.empty()) return "No bid loses.\n";
  std::vector<Line> lines;
  for (const auto& [bidder, bid, shortfall] : losers) {
    lines.push_back({std::isnan(shortfall) ? "-" : short_number(shortfall),
                     fmt::format("{} on {} with bid {}{}", printable(book.bidders[bidder]),
                                 bundle_as_text(book.bids[bid], book), printable(book.id(bid)),
                                 std::isnan(shortfall) ? ", which cannot win" : "")});
  }
  return fmt::format("How much {} each losing bid had to be:\n{}", procures ? "lower" : "higher",
                     aligned(lines));
}

std::string alternatives_as_text(const AuctionOutcome& outcome, const Book& book,
                                 const std::function<void()>& poll) {
  std::vector<Line> lines;
  for (const Allocation& allocation : outcome.result.alternatives) {
    poll();
    Line& line = lines.emplace_back(Line{text_number(allocation.value), {}});
    for (const Winner& winner : allocation.winners) {
      line.text += (line.text.empty() ? "" : "; ") + winner_as_text(winner, book);
    }
    if (line.text.empty()) line.text = "nobody wins";
  }
  return ranking_as_text(lines, "allocation", outcome.result.status, outcome.options.top);
}

}  // namespace

std::string as_text(const AuctionOutcome& outcome, const std::function<void()>& poll) {
  const AuctionResult& result = outcome.result;
  if (!outcome.input) return {};
  const Book& book = Book::of(outcome.input->auction);
  std::string text = printable(outcome.input->description) + '\n';
  if (result.status == Status::infeasible) return text + "There is no allocation.\n";
  if (std::isnan(result.value)) return text;
  const bool procures = outcome.options.procure;

  // A limit may have come only after the allocation was proved.
  const bool optimal = result.status == Status::optimal || result.bound == result.value;
  text += fmt::format(
      "{}, with {} {}:\n{}", optimal ? "The optimal allocation" : "The best allocation so far",
      procures ? "cost" : "value", text_number(result.value), winners_as_text(outcome, book));
  if (outcome.options.payments != Payments::none) text += payments_as_text(outcome);
  if (result.losers) text += losers_as_text(*result.losers, procures, book);
  if (!result.alternatives.empty()) text += alternatives_as_text(outcome, book, poll);
  if (!optimal && !std::isnan(result.bound)) {
    text += fmt::format("Bound: no allocation has a {} {}.{}\n",
                        procures ? "cost below" : "value above", text_number(result.bound),
                        gap_as_text(result.gap));
  }
  return text + effort_as_text(result);
}

std::string as_json(const AuctionOutcome& outcome, const std::function<void()>& poll) {
  const AuctionResult& result = outcome.result;
  const AuctionOptions& options = outcome.options;
  const Book nothing;
  const Book& book = outcome.input ? Book::of(outcome.input->auction) : nothing;
  const bool answered = !std::isnan(result.value);
  CommonKeys keys = CommonKeys::of(outcome);
  if (outcome.input) keys.agents = book.goods.size();
  if (options.procure) keys.sense = "minimize";

  JsonWriter json;
  const auto write_alternative = [&](const Allocation& allocation) {
    poll();
    json.object([&] {
      json.field("value", allocation.value);
      json.field("winners", [&] { write_winners(json, allocation.winners, book); });
    });
  };
  const auto write_answer = [&] {
    json.field_or_null("winners", answered, [&] { write_winners(json, result.winners, book); });
  };
  return keys.line(json, write_answer, [&] {
    const auto units = [&](std::string_view key, std::span<const std::int64_t> counts) {
      json.field_or_null(key, answered, [&] { write_units(json, counts, book); });
    };
    if (!options.procure) units("unsold", result.unsold);
    if (options.procure) units("surplus", result.surplus);
    if (options.procure) units("elsewhere", result.elsewhere);
    if (options.reserve > 0) json.field("reserve", options.reserve);
    if (options.payments != Payments::none) {
      json.field("payment_rule", word_for(kPaymentsWords, options.payments));
      json.field("revenue", result.revenue);
    }
    if (options.shortfalls) {
      json.field_or_null("losers", result.losers.has_value(), [&] {
        write_losers(json, result.losers.value_or(std::vector<Loser>()), book);
      });
    }
    if (options.top) {
      json.field_or_null("alternatives", answered,
                         [&] { json.list(result.alternatives, write_alternative); });
    }
    if (!result.prices.empty()) {
      json.field("prices", [&] { write_amounts(json, result.prices, book.goods); });
    }
  });
}

}  // namespace coalix::cli
