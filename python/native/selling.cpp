// Selling over time.
#include <nanobind/stl/map.h>
#include <nanobind/stl/shared_ptr.h>

#include "api/sell.hpp"
#include "arrays.hpp"
#include "io/read.hpp"
#include "keywords.hpp"
#include "selling/floor_tables.hpp"

namespace coalix::python {
namespace {

using namespace detail;

AuctionReading parse_requests(const std::string& csv, const ReadOptions& options) {
  return parse_auction({csv, nullptr}, Format::csv, options);
}

AuctionReading with_arrivals(const AuctionReading& reading, const HostVector<double>& chances,
                             const std::vector<std::optional<int>>& periods) {
  Book book = Book::of(reading.auction);
  for (std::size_t i = 0; i < periods.size(); ++i) {
    book.arrivals.push_back({chances(i), periods[i]});
  }
  return {std::move(book).wrap(), {}, {}};
}

nb::dict sell_book(const AuctionReading& reading, const SellOptions& options, nb::handle report) {
  const SellResult result = interruptibly(sell_requests, reading.auction, options, report);
  const Book& book = Book::of(reading.auction);
  nb::list requests;
  for (std::size_t i = 0; const auto& [floor, accept] : result.requests) {
    const Bid& bid = book.bids[i];
    requests.append(nb::make_tuple(book.id(i), bid.goods, bid.quantities, bid.value,
                                   book.arrivals[i].period, floor, accept));
    ++i;
  }
  nb::dict fields = ending_of(result);
  fields["value"] = result.value;
  fields["error"] = result.error;
  fields["first_come_value"] = result.first_come_value;
  fields["requests"] = requests;
  fields["notes"] = printable_all(result.notes);
  fields["tables"] = result.tables;
  return fields;
}

double floor_in(FloorTables& tables, std::vector<int> goods, std::vector<int> quantities,
                const std::optional<UnitsLeft>& left, nb::handle period) {
  const Request request{.goods = std::move(goods), .quantities = std::move(quantities)};
  const int when = number_of<int>("period", period, kLimitRange);
  return interruptibly([&](const Poll& poll) {
    try {
      return tables.floor(request, left, when, [&](const Progress&) {
        poll();
        return true;
      });
    } catch (const NoGpu& reason) {
      throw DeviceError(reason.what());
    }
  });
}

}  // namespace

void bind_selling(nb::module_& module) {
  const auto any = nb::arg().none();
  module.def("parse_requests", parse_requests);
  module.def("with_arrivals", with_arrivals);
  module.def("sell", sell_book, nb::arg(), nb::arg(), any);
  nb::class_<FloorTables>(module, "FloorTables")
      .def("floor", floor_in, nb::arg(), nb::arg(), any, any);
}

}  // namespace coalix::python
