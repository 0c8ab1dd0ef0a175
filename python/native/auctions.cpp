// Making auctions, solving them and checking the results.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <coalix/coalix.hpp>

#include "arrays.hpp"
#include "io/read_auction.hpp"
#include "io/result_file.hpp"
#include "load.hpp"
#include "model/book.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::python {
namespace {

using namespace detail;
using Names = std::vector<std::string>;

AuctionReading read_bids(const nb::bytes& path, const Flags& flags, Names goods) {
  cli::AuctionArgument file{path_of(path), flags.as<cli::AuctionCommand>().auction.reading};
  file.reading.names = std::move(goods);
  return interruptibly([&](const Poll& poll) {
    return cli::blaming(cli::file_label(file.path), [&] { return cli::load(file, poll); });
  });
}

AuctionReading generated_bids(const std::string& name, int goods, int bidders, std::uint64_t seed) {
  const WithoutGil released;
  return {generate_auction(name, goods, bidders, seed), {}, {}};
}

AuctionReading from_tables(const Array& valuations) {
  return {Auction::from_tables(valuations.rows("bidder")), {}, {}};
}

AuctionReading from_bids(int goods, const HostVector<int>& bidders, const SparseRows& bundles,
                         const Flags& flags) {
  const Bids rule = flags.as<cli::AuctionCommand>().auction.reading.bids.value_or(Bids::exclusive);
  const WithoutGil released;
  std::vector<Bid> bids;
  bids.reserve(bundles.size());
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    bids.push_back({bidders(i), {bundles[i].begin(), bundles[i].end()}, bundles.values(i)});
  }
  return {Auction::from_bids(goods, std::move(bids), rule), {}, {}};
}

nb::list listed(const std::vector<Winner>& winners, const Book& book) {
  nb::list list;
  for (const Winner& winner : winners) {
    list.append(nb::make_tuple(winner.bidder, book.id(winner.bid), winner.goods, winner.value,
                               winner.payment));
  }
  return list;
}

nb::dict solve_book(const AuctionReading& reading, const Flags& flags) {
  const Book& book = Book::of(reading.auction);
  const AuctionResult result = on_unchanged(reading, [&] {
    return interruptibly(solve_auction, reading.auction, flags.as<cli::AuctionCommand>().options);
  });
  nb::list alternatives;
  for (const Allocation& allocation : result.alternatives) {
    alternatives.append(nb::make_tuple(allocation.value, listed(allocation.winners, book)));
  }
  nb::dict fields = ending_of(result);
  fields["value"] = result.value;
  fields["bound"] = result.bound;
  fields["winners"] = listed(result.winners, book);
  fields["revenue"] = result.revenue;
  fields["alternatives"] = alternatives;
  fields["method"] = to_string(result.method);
  fields["prices"] = result.prices;
  return fields;
}

nb::tuple verify_book(const AuctionReading& reading, const std::string& result,
                      const Flags& flags) {
  for (const auto& table : Book::of(reading.auction).tables) require_on_host(*table);
  const reference::AuctionClaim claim = parse_auction_result(result, check_signals);
  const double reserve = flags.as<cli::AuctionCommand>().options.reserve;
  const auto check = [&](const Poll& poll) {
    return reference::verify(reading.auction, claim,
                             {.reserve = reserve, .progress = [&](double) { poll(); }});
  };
  return tuple_of(on_unchanged(reading, [&] { return interruptibly(check); }));
}

}  // namespace

void bind_auctions(nb::module_& module) {
  nb::class_<AuctionReading>(module, "Auction")
      .def_static("read", read_bids)
      .def_static("generate", generated_bids)
      .def_static("from_tables", from_tables)
      .def_static("from_bids", from_bids)
      .def_prop_ro("goods", [](const AuctionReading& self) { return self.auction.goods(); })
      .def_prop_ro("bidders", [](const AuctionReading& self) { return self.auction.bidders(); })
      .def_prop_ro("notes", [](const AuctionReading& self) { return printable_all(self.notes); })
      .def("solve", solve_book)
      .def("verify", verify_book);
}

}  // namespace coalix::python
