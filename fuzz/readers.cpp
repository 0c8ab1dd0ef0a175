#include "readers.hpp"

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <functional>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "io/cells/workbook.hpp"
#include "io/formats/formats.hpp"
#include "io/goods.hpp"
#include "io/read.hpp"
#include "io/result_file.hpp"
#include "model/book.hpp"
#include "model/wide_list.hpp"
#include "verify/verify.hpp"
#include "verify/verify_auction.hpp"
#include "workbooks.hpp"

namespace coalix::fuzz {
namespace {

using namespace detail;

void require(bool promise, const char* what) {
  if (!promise) throw std::logic_error(what);
}

/// Takes choices from a byte, one after another. The byte 0 makes the first choice each time.
class OptionBits {
 public:
  explicit OptionBits(std::string_view input)
      : rest_(input.empty() ? 0 : static_cast<unsigned char>(input.front())) {}

  template <class T>
  T among(std::initializer_list<T> choices) {
    const T choice = choices.begin()[rest_ % choices.size()];
    rest_ /= choices.size();
    return choice;
  }

  bool yes() { return among({false, true}); }

 private:
  std::size_t rest_;
};

ReadOptions options_for(Format format, OptionBits choices) {
  ReadOptions options;
  if (format == Format::raw) {
    options.dtype = choices.among({kNumberType<double>, kNumberType<float>,
                                   kNumberType<std::int32_t>, kNumberType<std::int64_t>});
  }
  if (format == Format::npy || format == Format::raw || format == Format::text) {
    options.order = choices.among<std::optional<Order>>({{}, Order::binary, Order::size});
  }
  if (format == Format::csv || format == Format::json) {
    options.keys = choices.among<std::optional<KeyStyle>>(
        {{}, KeyStyle::names, KeyStyle::words, KeyStyle::chars, KeyStyle::mask});
    if (choices.yes()) options.missing = Missing::zero;
  }
  if (format >= Format::edges && format <= Format::gml) {
    options.modularity = choices.yes();
    options.directed = choices.yes();
  }
  if (choices.yes()) options.names = {"a", "b", "c"};
  if ((format == Format::csv || format == Format::edges) && choices.yes()) {
    options.value_column = "w";
  }
  return options;
}

void check_rows(const Game& game, const WideList& list) {
  for (const Column row : list.columns().all()) {
    require(std::ranges::adjacent_find(row.members, std::greater_equal()) == row.members.end(),
            "a row has a member twice");
    require(row.members.front() >= 0 && row.members.back() < game.agents(),
            "a member is not an agent");
  }
}

/// Binary formats leave NaN for the solver to find.
void check_game(const Game& game, bool binary) {
  const Source& source = GameAccess::source(game);
  const std::set<std::string_view> names(game.names().begin(), game.names().end());
  require(source.agents() == game.agents(), "the names do not match the agents");
  require(names.size() == game.names().size(), "two agents have one name");
  require(!names.contains(""), "an agent has no name");
  if (const WideList* list = source.wide_list()) {
    check_rows(game, *list);
    return;
  }
  const Mask all = first_agents(game.agents());
  for (Mask low = 0; low <= std::min<Mask>(all, 15); ++low) {
    for (const Mask coalition : {low, all ^ low}) {
      const double value = source.value(coalition, Sense::maximize);
      require(binary || !std::isnan(value), "a value is NaN");
    }
  }
}

/// A copy has the alignment of a mapped file, and ends where a sanitizer can see it.
FileBytes file_in(std::string_view input) {
  input.remove_prefix(std::min<std::size_t>(input.size(), 1));
  const auto copy = std::make_shared<std::vector<char>>(input.begin(), input.end());
  return {{copy->data(), copy->size()}, copy};
}

template <Format kFormat>
bool read_as(std::string_view input) try {
  const Reading reading =
      parse_game(file_in(input), kFormat, options_for(kFormat, OptionBits(input)));
  check_game(reading.game, kFormat == Format::npy || kFormat == Format::raw);
  return true;
} catch (const InputError&) {
  return false;
}

/// The input is the XML of the rows.
template <bool kIsExcel>
bool read_workbook(std::string_view input) try {
  const std::string rows(file_in(input).bytes);
  const std::string text = sheet_as_text(
      kIsExcel ? excel_file({rows}, "<si><t>a</t></si>") : open_document_file(rows), {});
  check_game(parse_game({text, nullptr, {}, true}, Format::csv, {}).game, false);
  return true;
} catch (const InputError&) {
  return false;
}

/// Whatever a result says, the checker must not call a lesser partition optimal.
bool read_result(std::string_view input) try {
  const Game game = Game::from_table({0, 2, 3, 4});
  const reference::Verdict verdict =
      reference::verify(game, parse_result(file_in(input).bytes), {});
  require(verdict.conclusion != reference::Conclusion::optimal || verdict.value == 5,
          "a wrong optimum was proved");
  return true;
} catch (const InputError&) {
  return false;
}

void check_book(const Book& book) {
  for (const auto* names : {&book.goods, &book.bidders}) {
    const std::set<std::string_view> distinct(names->begin(), names->end());
    require(distinct.size() == names->size() && !distinct.contains(""), "names are not distinct");
  }
  require(book.ids.empty() || book.ids.size() == book.bids.size(), "the ids do not match the bids");
  for (const Bid& bid : book.bids) {
    require(bid.bidder >= 0 && std::cmp_less(bid.bidder, book.bidders.size()), "no such bidder");
    require(std::abs(bid.value) <= kLargestValue, "a value is too large");
    require(bid.goods.empty() ||
                (bid.goods.front() >= 0 && std::cmp_less(bid.goods.back(), book.goods.size())),
            "no such good");
    for (const auto* set : {&bid.goods, &bid.dummies}) {
      require(std::ranges::adjacent_find(*set, std::greater_equal()) == set->end(),
              "a bid's goods are not in order");
    }
  }
  for (const auto& table : book.tables) {
    require(std::cmp_equal(table->agents(), book.goods.size()), "a table does not match the goods");
    static_cast<void>(table->value(first_agents(table->agents()), Sense::maximize));
  }
}

template <Format kFormat>
bool read_auction_as(std::string_view input) try {
  OptionBits choices(input);
  ReadOptions options;
  if (choices.yes()) options.bids = Bids::inclusive;
  if (choices.yes()) options.names = {"a", "b", "c"};
  if (kFormat == Format::csv && choices.yes()) options.value_column = "bid";
  check_book(Book::of(parse_auction(file_in(input), kFormat, options).auction));
  return true;
} catch (const InputError&) {
  return false;
}

/// The goods come first, up to a form feed.
bool read_requests(std::string_view input) try {
  ReadOptions options{.requests = true};
  if (const std::size_t end = input.find('\f'); end != std::string_view::npos) {
    std::vector<std::string> notes;
    options.stock = goods_in(parse_attributes(file_in(input.substr(0, end)), {}, notes), options);
    input.remove_prefix(end + 1);
  }
  const Auction requests = parse_auction(file_in(input), Format::csv, options).auction;
  check_book(Book::of(requests));
  require(Book::of(requests).arrivals.size() == Book::of(requests).bids.size(),
          "a bid has no chance");
  return true;
} catch (const InputError&) {
  return false;
}

bool read_auction_result(std::string_view input) try {
  const Auction auction = Auction::from_bids(2, {{0, {0}, 10}, {0, {1}, 9}, {1, {0}, 4}});
  const reference::Verdict verdict =
      reference::verify(auction, parse_auction_result(file_in(input).bytes), {});
  require(verdict.conclusion != reference::Conclusion::optimal || verdict.value == 13,
          "a wrong optimum was proved");
  return true;
} catch (const InputError&) {
  return false;
}

/// A list with too many agents for masks.
std::string wide_csv() {
  std::string text = "a,1\n";
  for (int agent = 0; agent < kMaskBits; ++agent) text += std::to_string(agent) + '+';
  return text + "a,2\n";
}

}  // namespace

std::vector<Reader> readers() {
  const std::string doubles(4 * sizeof(double), '?');
  return {
      {"npy", read_as<Format::npy>, {npy_header({4}) + doubles}},
      {"raw", read_as<Format::raw>, {doubles}},
      {"text", read_as<Format::text>, {"N = 2\nv <- c(0, 2.5,\n-3, 4)", "[1] 0 1e3 -inf 4 # end"}},
      {"csv",
       read_as<Format::csv>,
       {"coalition,value\n{},0\na,2.5\n\"('b',)\",-3\n\"a,b\",\"1,400.5\"\n",
        "Title\n\nteam;w\na;2,5\nb c;3\na+b c;4\n", ",a,b,c,value\n0,1,0,,2\n1,x,TRUE,1.0,3\n",
        wide_csv()}},
      {"json",
       read_as<Format::json>,
       {R"({"": 0, "a": 2, "[b]": "-inf", "a,b": 4.5, "a": 1})",
        R"({"n": [2, {"x": null}], "data": {"Empty": 1, "0": 2, "0,1": 3e0}})",
        R"([{"coalition": ["a", 1], "cost": 2}, {"coalition": [], "cost": "1/3"}])",
        R"({"metadata": {"normalization_value": 1, "player_names": ["a"]}, "data": {"0": 2}})"}},
      {"spp", read_as<Format::spp>, {"3 3\n5 2 1 2\n4.5 1 3\n7 3\n 3 2 1\n", "70 1\n1 2 70 1"}},
      {"edges",
       read_as<Format::edges>,
       {"# graph\nsource target weight\na b 2.5\nb \"c\" -1\n", "a b {'weight': 3}\nb c {}\n",
        "from,to\na,b\nb,a\n"}},
      {"matrix",
       read_as<Format::matrix>,
       {",a,b,c\na,-,2.5,-1\nb,2.5,-,0\nc,-1,0,-\n", "0\n1 0\n2 3 0\n"}},
      {"triangle", read_as<Format::triangle>, {"3\n1 -2\n3.5\n"}},
      {"mtx",
       read_as<Format::mtx>,
       {"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 5\n3 3 1\n",
        "%%MatrixMarket matrix array integer general\n2 2\n0 1 2 0"}},
      {"pajek",
       read_as<Format::pajek>,
       {"*Vertices 3\n1 \"a\"\n2 b\n3 c\n*Arcs\n1 2 2.5\n*Edgeslist\n3 1 2\n",
        "*Vertices 2\n*Matrix\n0 1\n2 0\n"}},
      {"gml",
       read_as<Format::gml>,
       {"graph [ directed 1 node [ id 1 label \"&#233;\" x [ y 1 ] ] node [ id 2 ]\nedge [ source "
        "1 target 2 weight 3 ] ]"}},
      {"xlsx",
       read_workbook<true>,
       {R"(<row r="2"><c r="B2" t="s"><v>0</v></c><c><f>1</f><v>2</v></c></row>
          <row><c r="B3" t="inlineStr"><is><t>a,b</t></is></c><c s="2"><v>3</v></c></row>)"}},
      {"ods",
       read_workbook<false>,
       {R"(<table-row number-rows-repeated="2"><table-cell><p>Ada<s/></p></table-cell>
          <table-cell number-columns-repeated="1" value="2"/></table-row>)"}},
      {"result",
       read_result,
       {R"({"status": "optimal", "sense": "maximize", "value": 5, "bound": 5, "agents": 2,
            "coalitions": [{"members": ["0"], "value": 2}, {"members": ["1"]}],
            "prices": {"0": 2, "1": 3},
            "alternatives": [{"coalitions": [{"members": ["1"]}, {"members": ["0"]}]},
                             {"value": 4, "coalitions": [{"members": ["0", "1"]}]}]})"}},
      {"cats",
       read_auction_as<Format::cats>,
       {"% c\ngoods 3\nbids 3\ndummy 2\n0 5 2 0 3 #\n1 2.5e1 1 3 4#\n2 1 -1#\n",
        "3 2\n5.5 0 2\n4 1\n"}},
      {"sats",
       read_auction_as<Format::json>,
       {R"([{"bidder": 0, "bids": [{"licenses": [2, 0], "value": "1.5"}], "x": {"y": [1]}}])",
        R"([{"licenses": [], "value": 1}, {"value": 2, "licenses": ["a"]}])"}},
      {"bid-csv",
       read_auction_as<Format::csv>,
       {"bidder,bid,bundle,value\nAda,1,\"a,b\",2.5\nBen,2,{},3\n",
        "bidder,lots,price\nAda,\"1-3, 2\",$5\nBen,Lot 4+Lot 5,$6\nTotal,,$11\n",
        "Title\nBidder;a;b;c;Bid\n0;1;0;x;2,5\n1;0;1;;3\n"}},
      {"requests",
       read_requests,
       {"period,bundle,value,probability\n1,a+b,3,1/3\n,2 x a,4,0.25\n",
        "good;quantity;restock\na;2;0,1\nb;1;\n\fa,b,price,chance\n2,0,5,10%\n1,1,4,20%\n"}},
      {"valuations", read_auction_as<Format::npy>, {npy_header({2, 2}) + doubles}},
      {"auction-result",
       read_auction_result,
       {R"({"status": "optimal", "value": 13, "bound": 13, "revenue": 1, "prices": {"0": 1, "1": 0},
            "winners": [{"bidder": "0", "bid": "1", "goods": ["1"], "value": 9, "payment": 0},
                        {"bidder": "1", "bid": "2", "goods": ["0"], "payment": 1}]})",
        R"({"status": "time_limit", "winners": [{"bidder": "0", "bid": "0", "goods": ["0"]}],
            "alternatives": [{"winners": [{"bidder": "0", "bid": "0", "goods": ["0"]}]},
                             {"value": 0, "winners": []}]})"}}};
}

}  // namespace coalix::fuzz
