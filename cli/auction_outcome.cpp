#include "auction_outcome.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/list_review.hpp"
#include "model/book.hpp"
#include "outcome_parts.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

Json winners_as_json(const std::vector<Winner>& winners, const Book& book) {
  Json list = Json::array();
  for (const Winner& winner : winners) {
    list.push_back({{"bidder", book.bidders[winner.bidder]},
                    {"bid", book.id(winner.bid)},
                    {"goods", names_of(winner.goods, book.goods)},
                    {"value", json_number(winner.value)},
                    {"payment", json_number(winner.payment)}});
  }
  return list;
}

Json alternatives_as_json(const AuctionResult& result, const Book& book) {
  Json list = Json::array();
  for (const Allocation& allocation : result.alternatives) {
    list.push_back({{"value", json_number(allocation.value)},
                    {"winners", winners_as_json(allocation.winners, book)}});
  }
  return list;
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

std::string alternatives_as_text(const AuctionOutcome& outcome, const Book& book) {
  std::vector<Line> lines;
  for (const Allocation& allocation : outcome.result.alternatives) {
    Line& line = lines.emplace_back(Line{text_number(allocation.value), {}});
    for (const Winner& winner : allocation.winners) {
      line.text += (line.text.empty() ? "" : "; ") + winner_as_text(winner, book);
    }
    if (line.text.empty()) line.text = "nobody wins";
  }
  return ranking_as_text(lines, "allocation", outcome.result.status, outcome.options.top);
}

}  // namespace

std::string as_text(const AuctionOutcome& outcome) {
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
  if (!result.alternatives.empty()) text += alternatives_as_text(outcome, book);
  if (!optimal && !std::isnan(result.bound)) {
    text += fmt::format("Bound: no allocation has a value above {}.\n", text_number(result.bound));
  }
  return result.method == Method::automatic ? text : text + effort_as_text(result);
}

std::string as_json(const AuctionOutcome& outcome) {
  const AuctionResult& result = outcome.result;
  const AuctionOptions& options = outcome.options;
  Json json = empty_result(to_string(result.status), "winners");
  json["sense"] = "maximize";
  if (options.reserve > 0) json["reserve"] = json_number(options.reserve);
  if (options.payments != Payments::none) json["revenue"] = json_number(result.revenue);
  if (options.top) json["alternatives"] = nullptr;
  if (outcome.input) {
    const Book& book = Book::of(outcome.input->auction);
    json["agents"] = book.goods.size();
    json["input"] = outcome.input->description;
    if (!std::isnan(result.value)) {
      json["winners"] = winners_as_json(result.winners, book);
      if (options.top) json["alternatives"] = alternatives_as_json(result, book);
    }
    if (!result.prices.empty()) json["prices"] = amounts_as_json(result.prices, book.goods);
  }
  add_effort(result, outcome.read_seconds, json);
  return json_line(json);
}

}  // namespace coalix::cli
