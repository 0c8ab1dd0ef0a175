// Making auctions, solving them and checking the results.
#include <coalix/coalix.hpp>
#include <functional>

#include "arrays.hpp"
#include "io/goods.hpp"
#include "io/read.hpp"
#include "io/start.hpp"
#include "keywords.hpp"
#include "model/book.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::python {
namespace {

using namespace detail;

AuctionReading read_bids(const nb::bytes& file, ReadOptions options) {
  const std::string path = path_of(file);
  return interruptibly([&](const Poll& poll) {
    options.poll = poll;
    return blaming(file_label(path), [&] { return read_auction(path, options); });
  });
}

AuctionReading generated_bids(nb::handle name, nb::handle goods, nb::handle bidders,
                              nb::handle seed) {
  const auto make =
      std::bind_front(generate_auction, text_of(name), number_of<int>("goods", goods),
                      number_of<int>("bidders", bidders), number_of<std::uint64_t>("seed", seed));
  const WithoutGil released;
  return {make(), {}, {}};
}

AuctionReading from_tables(const Array& valuations) {
  return {Auction::from_tables(valuations.rows("bidder")), {}, {}};
}

/// There is a count for each good of each bundle, or none.
AuctionReading from_bids(Labels bidder_names, const HostVector<int>& bidders,
                         const SparseRows& bundles, const std::vector<int>& counts,
                         const ReadOptions& options) {
  const WithoutGil released;
  std::vector<Bid> bids;
  bids.reserve(bundles.size());
  auto count = counts.begin();
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    Bid& bid = bids.emplace_back(
        Bid{bidders(i), {bundles[i].begin(), bundles[i].end()}, bundles.values(i)});
    if (counts.empty()) continue;
    bid.quantities.assign(count, count + std::ssize(bid.goods));
    count += std::ssize(bid.goods);
  }
  Book book = Book::of(Auction::from_bids(static_cast<int>(options.names.size()), std::move(bids),
                                          options.bids.value_or(Bids::exclusive)));
  book.goods = options.names;
  book.bidders = std::move(bidder_names);
  return {std::move(book).wrap(), {}, {}};
}

GoodsTable goods_from_file(const nb::bytes& file, ReadOptions options) {
  const std::string path = path_of(file);
  return interruptibly([&](const Poll& poll) {
    options.poll = poll;
    return blaming(file_label(path), [&] { return read_goods(path, options); });
  });
}

GoodsTable goods_from_rows(std::vector<Labels> rows, const ReadOptions& options) {
  return blaming(option_name("goods"), [&] { return goods_in({std::move(rows)}, options); });
}

/// Its goods are called so.
AuctionReading stocked(const AuctionReading& reading, Labels names, const GoodsTable& table) {
  Book book = Book::of(reading.auction);
  book.goods = std::move(names);
  return {with_goods(std::move(book).wrap(), table), {}, {}, reading.mapped};
}

nb::list listed(const std::vector<Winner>& winners, const Book& book) {
  nb::list list;
  for (const Winner& winner : winners) {
    list.append(nb::make_tuple(winner.bidder, book.id(winner.bid), winner.goods, winner.value,
                               winner.payment, winner.quantities));
  }
  return list;
}

nb::dict solve_book(const AuctionReading& reading, AuctionOptions options,
                    const std::optional<std::vector<reference::ClaimedWinner>>& start,
                    nb::handle report) {
  if (start) options.start = find_start(*start, reading.auction);
  const Book& book = Book::of(reading.auction);
  const AuctionResult result = on_unchanged(
      reading, [&] { return interruptibly(solve_auction, reading.auction, options, report); });
  nb::list alternatives;
  for (const Allocation& allocation : result.alternatives) {
    alternatives.append(nb::make_tuple(allocation.value, listed(allocation.winners, book)));
  }
  nb::dict fields = ending_of(result);
  fields["value"] = result.value;
  fields["bound"] = result.bound;
  fields["gap"] = result.gap;
  fields["winners"] = listed(result.winners, book);
  fields["revenue"] = result.revenue;
  fields["alternatives"] = alternatives;
  fields["method"] = to_string(result.method);
  fields["prices"] = result.prices;
  fields["procures"] = book.is_procurement(options.procure);
  fields["unsold"] = result.unsold;
  fields["surplus"] = result.surplus;
  fields["elsewhere"] = result.elsewhere;
  fields["notes"] = printable_all(result.notes);
  if (!result.losers) return fields;
  nb::list losers;
  for (const Loser& loser : *result.losers) {
    losers.append(nb::make_tuple(loser.bidder, book.id(loser.bid), loser.shortfall));
  }
  fields["losers"] = losers;
  return fields;
}

nb::tuple verify_book(const AuctionReading& reading, const reference::AuctionClaim& claim,
                      reference::AuctionCheckOptions options) {
  for (const auto& table : Book::of(reading.auction).tables) require_on_host(*table);
  const auto check = [&](const Poll& poll) {
    options.progress = [&](double) { poll(); };
    return reference::verify(reading.auction, claim, options);
  };
  return tuple_of(on_unchanged(reading, [&] { return interruptibly(check); }));
}

}  // namespace

void bind_auctions(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<GoodsTable>(module, "Goods")
      .def_static("read", goods_from_file)
      .def_static("from_rows", goods_from_rows)
      .def_ro("names", &GoodsTable::names)
      .def_prop_ro("notes", [](const GoodsTable& self) { return printable_all(self.notes); });
  nb::class_<AuctionReading>(module, "Auction")
      .def_static("read", read_bids)
      .def_static("generate", generated_bids, any, any, any, any)
      .def_static("from_tables", from_tables)
      .def_static("from_bids", from_bids)
      .def_prop_ro("goods", [](const AuctionReading& self) { return self.auction.goods(); })
      .def_prop_ro("bidders", [](const AuctionReading& self) { return self.auction.bidders(); })
      .def_prop_ro("notes", [](const AuctionReading& self) { return printable_all(self.notes); })
      .def("with_goods", stocked)
      .def("solve", solve_book, nb::arg(), any, any)
      .def("verify", verify_book);
}

}  // namespace coalix::python
