#include "auction_outcome.hpp"

#include <fmt/format.h>

#include <cmath>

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
      json.field("goods", names_of(winner.goods, book.goods));
      json.field("value", winner.value);
      json.field("payment", winner.payment);
    });
  });
}

std::vector<int> unsold_goods(const AuctionResult& result, const Book& book) {
  std::vector<bool> sold(book.goods.size());
  for (const Winner& winner : result.winners) {
    for (const int good : winner.goods) sold[good] = true;
  }
  std::vector<int> unsold;
  for (int good = 0; std::cmp_less(good, sold.size()); ++good) {
    if (!sold[good]) unsold.push_back(good);
  }
  return unsold;
}

/// In a table the bundle says which bid it is.
std::string winner_as_text(const Winner& winner, const Book& book) {
  return fmt::format("{} wins {}{}", printable(book.bidders[winner.bidder]),
                     set_as_text(winner.goods, book.goods),
                     book.tables.empty() ? " with bid " + printable(book.id(winner.bid)) : "");
}

std::string winners_as_text(const AuctionOutcome& outcome, const Book& book) {
  std::vector<Line> lines;
  for (const Winner& winner : outcome.result.winners) {
    Line& line = lines.emplace_back(Line{text_number(winner.value), winner_as_text(winner, book)});
    if (!std::isnan(winner.payment)) line.text += ", and pays " + short_number(winner.payment);
  }
  if (const std::vector<int> unsold = unsold_goods(outcome.result, book); !unsold.empty()) {
    const double reserve = outcome.options.reserve;
    lines.push_back(
        {short_number(reserve * static_cast<double>(unsold.size())),
         fmt::format("unsold: {}{}", printable(format_some_agents(unsold, book.goods)),
                     reserve > 0 ? fmt::format(", at the reserve of {} a good", reserve) : "")});
  }
  return aligned(lines);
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
  if (std::isnan(result.value)) return text;

  // A limit may have come only after the allocation was proved.
  const bool optimal = result.status == Status::optimal || result.bound == result.value;
  text += fmt::format("{}, with value {}:\n{}",
                      optimal ? "The optimal allocation" : "The best allocation so far",
                      text_number(result.value), winners_as_text(outcome, book));
  if (!std::isnan(result.revenue)) {
    text += fmt::format("The revenue from {} payments is {}.\n",
                        outcome.options.payments == Payments::core ? "core" : "VCG",
                        short_number(result.revenue));
  } else if (outcome.options.payments != Payments::none) {
    text += "There are no payments, since the work was not finished.\n";
  }
  if (!result.alternatives.empty()) text += alternatives_as_text(outcome, book, poll);
  if (!optimal && !std::isnan(result.bound)) {
    text += fmt::format("Bound: no allocation has a value above {}.{}\n", text_number(result.bound),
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
    if (options.reserve > 0) json.field("reserve", options.reserve);
    if (options.payments != Payments::none) {
      json.field("payment_rule", options.payments == Payments::core ? "core" : "vcg");
      json.field("revenue", result.revenue);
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
