// Making auctions, solving them and checking the results.
#include <coalix/coalix.hpp>
#include <functional>

#include "arrays.hpp"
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

AuctionReading from_bids(int goods, const HostVector<int>& bidders, const SparseRows& bundles,
                         const ReadOptions& options) {
  const WithoutGil released;
  std::vector<Bid> bids;
  bids.reserve(bundles.size());
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    bids.push_back({bidders(i), {bundles[i].begin(), bundles[i].end()}, bundles.values(i)});
  }
  return {
      Auction::from_bids(goods, std::move(bids), options.bids.value_or(Bids::exclusive)), {}, {}};
}

nb::list listed(const std::vector<Winner>& winners, const Book& book) {
  nb::list list;
  for (const Winner& winner : winners) {
    list.append(nb::make_tuple(winner.bidder, book.id(winner.bid), winner.goods, winner.value,
                               winner.payment));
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
  nb::class_<AuctionReading>(module, "Auction")
      .def_static("read", read_bids)
      .def_static("generate", generated_bids, any, any, any, any)
      .def_static("from_tables", from_tables)
      .def_static("from_bids", from_bids)
      .def_prop_ro("goods", [](const AuctionReading& self) { return self.auction.goods(); })
      .def_prop_ro("bidders", [](const AuctionReading& self) { return self.auction.bidders(); })
      .def_prop_ro("notes", [](const AuctionReading& self) { return printable_all(self.notes); })
      .def("solve", solve_book, nb::arg(), any, any)
      .def("verify", verify_book);
}

}  // namespace coalix::python
