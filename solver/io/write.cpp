#include "io/write.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <coalix/error.hpp>
#include <iterator>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "io/cells/key_syntax.hpp"
#include "io/formats/formats.hpp"
#include "io/output_file.hpp"
#include "model/book.hpp"

namespace coalix::detail {
namespace {

constexpr int kBlockBits = 16;

void append_key(Mask coalition, std::string& out) {
  out += "\"{";
  for (; coalition != 0; coalition &= coalition - 1) {
    out += fmt::format_int(lowest_agent(coalition)).c_str();
    if (size_of(coalition) > 1) out += ',';
  }
  out += "}\",";
}

std::string format_block(Format format, Mask first, std::span<const double> values) {
  if (format == Format::npy) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  }
  std::string text;
  for (Mask coalition = first; const double value : values) {
    if (format == Format::csv) append_key(coalition++, text);
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}\n"), value);
  }
  return text;
}

void write_values(const Source& source, Format format, OutputFile& file, Context& context) {
  const Blocks blocks({0, first_agents(source.agents())}, kBlockBits);
  std::vector<double> scratch(blocks.block_size());
  for (std::uint64_t i = 0; i < blocks.count(); ++i) {
    const double* values = source.read(blocks[i], Sense::maximize, scratch.data());
    file.write(format_block(format, blocks[i].fixed, {values, scratch.size()}));
    context.advance(static_cast<double>(scratch.size()));
  }
}

void write_tables(const Book& book, const std::string& path, Context& context) {
  const int goods = static_cast<int>(book.goods.size());
  const double values = std::ldexp(book.tables.size(), goods);
  OutputFile file(path, values * sizeof(double));
  file.write(npy_header({book.tables.size(), bit(goods)}));
  context.plan(values);
  for (const auto& table : book.tables) write_values(*table, Format::npy, file, context);
  file.commit();
}

std::string bundle_of(const Bid& bid) {
  std::string bundle;
  for_each_good(bid, [&](int good, int units) {
    append_member(bundle += bundle.empty() ? "" : ",", std::to_string(good), units);
  });
  return bundle;
}

std::string goods_as_csv(const Book& book) {
  std::string text = "good,quantity,reserve\n";
  for (std::size_t i = 0; i < book.goods.size(); ++i) {
    const Good good = book.stock.empty() ? Good() : book.stock[i];
    text += fmt::format("{},{},{}\n", i, good.quantity,
                        good.reserve ? fmt::to_string(*good.reserve) : "");
  }
  return text;
}

/// In CATS each bidder has a dummy good.
void write_bids(const Book& book, bool csv, const std::string& path, Context& context) {
  OutputFile file(path);
  file.write(
      csv ? std::string(book.procures == true ? "carrier,lanes,cost\n" : "bidder,bundle,value\n")
          : fmt::format("goods {}\nbids {}\ndummy {}\n\n", book.goods.size(), book.bids.size(),
                        book.bidders.size()));
  context.plan(static_cast<double>(book.bids.size()));
  for (std::size_t id = 0; const Bid& bid : book.bids) {
    file.write(csv ? fmt::format("{},\"{{{}}}\",{}\n", bid.bidder, bundle_of(bid), bid.value)
                   : fmt::format("{}\t{}\t{}\t{}\t#\n", id++, bid.value, fmt::join(bid.goods, "\t"),
                                 book.goods.size() + bid.bidder));
    context.advance(1);
  }
  file.commit();
}

}  // namespace

void write_game(const Game& game, const std::string& path, Context& context) {
  const int agents = game.agents();
  const std::string extension = extension_of(path);
  Format format = Format::npy;
  std::string header = npy_header({bit(agents)});
  double least_bytes_a_value = sizeof(double);
  if (extension == ".txt") {
    format = Format::text;
    header.clear();
    least_bytes_a_value = 2;
  } else if (extension == ".csv") {
    format = Format::csv;
    header = "coalition,value\n";
    least_bytes_a_value = 6 + agents;
  } else if (extension != ".npy") {
    throw InputError(fmt::format("cannot write {}: end its name in .npy, .txt or .csv", path));
  }

  OutputFile file(path, std::ldexp(least_bytes_a_value, agents));
  file.write(header);
  context.plan(std::ldexp(1, agents));
  write_values(GameAccess::source(game), format, file, context);
  file.commit();
}

void write_auction(const Auction& auction, const std::string& path,
                   const std::optional<std::string>& goods_path, Context& context) {
  const Book& book = Book::of(auction);
  const std::string extension = extension_of(path);
  if ((!book.stock.empty() || book.procures) && extension != ".csv") {
    throw InputError(fmt::format("cannot write {}: end its name in .csv, for these bids", path));
  }
  if (goods_path ? extension_of(*goods_path) != ".csv" || goods_path == path
                 : !book.stock.empty()) {
    throw InputError(
        "the goods need a file of their own; name it with --goods, and end it in .csv");
  }
  std::optional<OutputFile> goods;
  if (goods_path) goods.emplace(*goods_path).write(goods_as_csv(book));
  if (book.bids.empty() && extension == ".npy" &&
      std::cmp_less_equal(book.goods.size(), kMaxAgents)) {
    write_tables(book, path, context);
  } else if (book.tables.empty() && (extension == ".txt" || extension == ".csv")) {
    write_bids(book, extension == ".csv", path, context);
  } else {
    throw InputError(fmt::format("cannot write {}: end its name in {}", path,
                                 book.tables.empty() ? ".txt or .csv, for a list of bids"
                                                     : ".npy, for complete valuations"));
  }
  if (goods) goods->commit();
}

void require_array_file(const std::filesystem::path& path) {
  if (extension_of(path.string()) != ".npy") {
    throw InputError(fmt::format("cannot write {}: end its name in .npy", path.string()));
  }
  require_writable(path);
}

void write_array(const std::vector<std::uint64_t>& shape, const ArrayReader& read,
                 const std::filesystem::path& path, Context& context) {
  const std::uint64_t count =
      std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
  OutputFile file(path, static_cast<double>(count) * sizeof(double));
  file.write(npy_header(shape));
  std::vector<double> block;
  for (std::uint64_t first = 0; first < count; first += block.size()) {
    block.resize(std::min(bit(kBlockBits), count - first));
    read(first, block);
    file.write(format_block(Format::npy, 0, block));
    context.poll();
  }
  file.commit();
}

}  // namespace coalix::detail
