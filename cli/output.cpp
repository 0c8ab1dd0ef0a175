#include "output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "io/cells/key_syntax.hpp"
#include "io/cells/strings.hpp"
#include "io/csv_writer.hpp"
#include "io/file.hpp"
#include "io/output_file.hpp"
#include "model/book.hpp"

namespace coalix::cli {
namespace {

using detail::number_cell, detail::text_cell;

/// Without it, Excel takes the text to be in the machine's own code page.
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// If no bundle in a file has a comma, the reader asks whether {AB} is one good or two. So with
/// `needs_comma` that is {AB,}.
std::string bundle_cell(const auto& bid, const detail::Book& book, bool needs_comma) {
  std::string inside;
  detail::for_each_good(bid, [&](int good, int units) {
    detail::append_member(inside += inside.empty() ? "" : ", ", book.goods[good], units);
  });
  if (needs_comma && bid.goods.size() == 1 && !detail::is_digits(inside)) inside += ',';
  return text_cell(detail::in_brackets(inside));
}

/// Each agent's coalition. They count from 0 in the order of their lowest members.
std::vector<int> coalition_labels(std::span<const Coalition> coalitions, std::size_t agents) {
  std::vector<int> labels(agents);
  for (int label = 0; const Coalition& coalition : coalitions) {
    for (const int member : coalition.members) labels[member] = label;
    ++label;
  }
  return labels;
}

}  // namespace

Destination::Destination(std::string path, std::span<const std::optional<std::string>> inputs,
                         const std::optional<std::filesystem::path>& checkpoint)
    : path_(std::move(path)), is_json_(detail::extension_of(path_) == ".json") {
  const auto refuse = [&](std::string_view reason) {
    throw InputError(fmt::format("cannot write {}: {}", path_, reason));
  };
  if (path_.empty()) throw InputError("-o needs a name that ends in .json or .csv");
  if (!is_json_ && detail::extension_of(path_) != ".csv") refuse("end its name in .json or .csv");
  for (const std::optional<std::string>& input : inputs) {
    std::error_code ignored;
    if (input &&
        std::filesystem::equivalent(path_, *input == "-" ? "/dev/stdin" : *input, ignored)) {
      refuse("it is the input, which would be lost; choose another place");
    }
  }
  detail::require_writable(path_);
  if (checkpoint && !checkpoint->empty() &&
      detail::resolved(*checkpoint) == detail::resolved(path_)) {
    refuse("it is the checkpoint; choose another place");
  }
}

std::optional<std::string> Destination::write(std::string_view bytes) const try {
  detail::OutputFile file(path_);
  file.write(bytes);
  file.commit();
  return std::nullopt;
} catch (const InputError& error) {
  return error.what();
}

std::string Destination::unwritten_note() const {
  std::error_code ignored;
  return fmt::format(
      "there is no answer, so {} {}", path_,
      std::filesystem::exists(path_, ignored) ? "is left as it was" : "was not written");
}

std::optional<std::string> as_csv(const Outcome& outcome) {
  const Result& result = outcome.result;
  if (!outcome.input || std::isnan(result.value)) return std::nullopt;
  const std::vector<std::string>& names = outcome.input->names;
  const std::vector<int> labels = coalition_labels(result.coalitions, names.size());
  const bool payoffs = outcome.options.payoffs != Payoffs::none;
  const bool found = result.payoffs.size() == names.size();
  std::string text =
      fmt::format("{}agent,coalition{}\r\n", kByteOrderMark, payoffs ? ",payoff" : "");
  for (std::size_t agent = 0; agent < names.size(); ++agent) {
    text += fmt::format("{},{}", text_cell(names[agent]), labels[agent]);
    if (payoffs) text += ',' + number_cell(found ? result.payoffs[agent] : NAN);
    text += "\r\n";
  }
  return text;
}

std::optional<std::string> as_csv(const AuctionOutcome& outcome) {
  const AuctionResult& result = outcome.result;
  if (!outcome.input || std::isnan(result.value)) return std::nullopt;
  // To sell nothing is where a search begins, so it is an answer only once it is proved.
  const bool proved = result.status == Status::optimal || result.bound == result.value;
  if (result.winners.empty() && !proved) return std::nullopt;

  const detail::Book& book = detail::Book::of(outcome.input->auction);
  const bool payments = outcome.options.payments != Payments::none;
  const bool needs_comma = std::ranges::none_of(
      result.winners, [](const Winner& winner) { return winner.goods.size() > 1; });
  std::string text =
      fmt::format("{}bidder,bid,goods,value{}\r\n", kByteOrderMark, payments ? ",payment" : "");
  for (const Winner& winner : result.winners) {
    text += fmt::format("{},{},{},{}", text_cell(book.bidders[winner.bidder]),
                        text_cell(book.id(winner.bid)), bundle_cell(winner, book, needs_comma),
                        number_cell(winner.value));
    if (payments) text += ',' + number_cell(winner.payment);
    text += "\r\n";
  }
  return text;
}

std::optional<std::string> as_csv(const SellOutcome& outcome) {
  if (!outcome.input || outcome.result.requests.empty()) return std::nullopt;
  const detail::Book& book = detail::Book::of(outcome.input->auction);
  const bool periods = std::ranges::any_of(
      book.arrivals, [](const detail::Arrival& arrival) { return arrival.period.has_value(); });
  std::string text =
      fmt::format("{}bid,goods,value,{}floor,accept\r\n", kByteOrderMark, periods ? "period," : "");
  for (std::size_t i = 0; i < book.bids.size(); ++i) {
    const auto [floor, accept] = outcome.result.requests[i];
    const std::optional<int> period = book.arrivals[i].period;
    text += fmt::format("{},{},{},", text_cell(book.id(i)), bundle_cell(book.bids[i], book, false),
                        number_cell(book.bids[i].value));
    if (periods) text += (period ? std::to_string(*period) : "") + ',';
    // The first period's answer would be bad advice for a later one.
    text += period > 1 ? ",\r\n" : fmt::format("{},{}\r\n", number_cell(floor), accept);
  }
  return text;
}

}  // namespace coalix::cli
