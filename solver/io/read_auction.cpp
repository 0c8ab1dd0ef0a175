#include "io/read_auction.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <utility>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/book_draft.hpp"
#include "io/formats.hpp"
#include "io/json_text.hpp"
#include "io/read_tables.hpp"

namespace coalix::detail {
namespace {

std::string ask_for_auction_format() {
  return fmt::format("give {} cats, csv, json or npy", option_name("format"));
}

AuctionFormat auction_format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".txt" || extension == ".cats") return AuctionFormat::cats;
  if (extension == ".csv" || extension == ".tsv") return AuctionFormat::csv;
  if (extension == ".json") return AuctionFormat::json;
  if (extension == ".npy") return AuctionFormat::npy;
  refuse_extension(extension, ask_for_auction_format());
}

AuctionReading read_valuations(const FileBytes& file, const AuctionReadOptions& options) {
  if (options.bids == Bids::inclusive) {
    throw InputError(
        option_with("bids", "or") +
        " does not apply to complete valuations, where a bidder wins one bundle; leave it out");
  }
  constexpr std::size_t kMostTables = 100'000;
  TablesReading reading = parse_tables(file, as_game_options(options));
  if (reading.tables.size() > kMostTables) {
    throw InputError(
        fmt::format("the array has more than {} bidders, which is the limit", kMostTables));
  }
  Book book = Book::of(Auction::from_tables(reading.tables));
  book.goods = std::move(reading.names);
  return {std::move(book).wrap(), std::move(reading.description), {}};
}

}  // namespace

AuctionReading read_auction(const std::string& path, const AuctionReadOptions& options) {
  if (path == "-" && !options.format) throw InputError(ask_for_auction_format());
  return read_file_with(path, options.poll, [&](const FileBytes& file) {
    return parse_auction(file, options.format ? *options.format : auction_format_of(path), options);
  });
}

AuctionReading parse_auction(const FileBytes& file, AuctionFormat format,
                             const AuctionReadOptions& options) {
  if (options.value_column && format != AuctionFormat::csv) {
    throw InputError(option_name("value_column") + " applies only to CSV");
  }
  check_options(GameFormat::csv, as_game_options(options));
  if (file.bytes.empty()) throw InputError("the file is empty");
  if (format == AuctionFormat::npy) return read_valuations(file, options);
  if (format == AuctionFormat::json) return read_sats(as_json_text(file.bytes), options);
  if (format == AuctionFormat::csv) return read_bid_csv(as_utf8(file.bytes), options);
  return read_cats(as_utf8(file.bytes), options);
}

}  // namespace coalix::detail
