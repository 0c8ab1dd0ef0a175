#include "io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/headings.hpp"
#include "io/cells/json_text.hpp"
#include "io/cells/workbook.hpp"
#include "io/file_names.hpp"
#include "io/formats/formats.hpp"
#include "io/goods.hpp"
#include "io/list_draft.hpp"
#include "model/pair_weights.hpp"

namespace coalix::detail {
namespace {

bool is_one_of(Format format, std::initializer_list<Format> formats) {
  return std::ranges::count(formats, format) > 0;
}

bool has_pairs(Format format) { return format >= Format::edges && format <= Format::gml; }

Text text_of_file(const FileBytes& file, const ReadOptions& options) {
  if (options.format == Format::json) check_json_size(file.bytes);
  return {as_utf8(file.bytes, !options.encoding), file.is_tabbed};
}

FileBytes owning(std::string text) {
  const auto owner = std::make_shared<std::string>(std::move(text));
  return {*owner, owner};
}

WeightedGraph parse_graph(const Text& text, Format format, NameIndex index,
                          const ReadOptions& options) {
  if (format == Format::pajek) return parse_pajek(text, index, options);
  return format == Format::gml ? parse_gml(text, index, options)
                               : parse_edges(text, index, options);
}

AuctionReading parse_bids(const FileBytes& file, Format format, const ReadOptions& options) {
  switch (format) {
    case Format::npy: return read_valuations(file, options);
    case Format::cats: return read_cats(text_of_file(file, options), options);
    case Format::csv: return read_bid_csv(text_of_file(file, options), options);
    case Format::json: return read_bid_json(text_of_file(file, options), options);
    case Format::mps:
    case Format::lp: return read_bid_model(text_of_file(file, options), options);
    default: throw InputError("this is a game, and no auction");
  }
}

/// Calls parse(bytes, format).
auto read_with(const std::string& path, const ReadOptions& options, auto parse) {
  const auto format = [&] {
    return options.format ? *options.format : FileName(path).format(options.goods);
  };
  if (path == "-") format();  // before waiting for it
  return read_file_with(path, options.poll, [&](const FileBytes& file) {
    const Format known = format();
    return parse(unpack(file, path, options), known);
  });
}

}  // namespace

bool Reading::minimizes(bool minimize, bool maximize) const {
  require_one_sense(minimize, maximize);
  if (sense_in_doubt && !minimize && !maximize) throw InputError(*sense_in_doubt);
  if (!sense) return minimize;
  if (*sense == Sense::minimize ? !maximize : !minimize) return *sense == Sense::minimize;
  throw InputError(fmt::format("the file says to {}; leave out {}",
                               maximize ? "minimise" : "maximise",
                               option_name(maximize ? "maximize" : "minimize")));
}

std::optional<std::string> doubt_of_sense(const KeyText& heading) {
  if (!is_cost(heading.text)) return std::nullopt;
  return fmt::format("{}the values are headed {}; give {} if less is better, or else {}",
                     heading.line > 0 ? fmt::format("line {}: ", heading.line) : "",
                     quote(heading.text), option_name("minimize"), option_name("maximize"));
}

std::vector<std::string> default_names(std::size_t count, int first, const ReadOptions& options) {
  std::vector<std::string> names = options.names;
  if (!names.empty() && names.size() != count) {
    throw InputError(fmt::format("{} has {}, and the file has {}", option_name("names"),
                                 format_count(names.size(), options.noun()), count));
  }
  while (names.size() < count) names.push_back(std::to_string(names.size() + first));
  return names;
}

void check_names(const ReadOptions& options) {
  std::set<std::string_view> seen;
  for (const std::string& name : options.names) {
    if (name.empty()) throw InputError(option_name("names") + " has an empty name");
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("{} has {} twice", option_name("names"), quote(name)));
    }
  }
}

// An option that would be ignored is more likely a mistake than not.
void check_options(Format format, const ReadOptions& options) {
  using enum Format;
  const auto allow = [&](bool given, std::string_view option, bool fits, std::string_view where) {
    if (given && !fits) {
      throw InputError(fmt::format("{} applies only to {}", option_name(option), where));
    }
  };
  const bool is_list = is_one_of(format, {csv, json});
  const std::string pairs =
      fmt::format("pair weights, such as {} and {}", option_with("format", "edges"),
                  option_with("format", "matrix"));
  allow(options.dtype.has_value(), "dtype", format == raw, option_with("format", "raw"));
  allow(options.order.has_value(), "order", is_one_of(format, {npy, raw, text}),
        "bare vectors of values (npy, raw and text)");
  allow(options.keys.has_value(), "keys", is_list, "CSV and JSON");
  allow(options.missing.has_value(), "missing", is_list, "CSV and JSON");
  allow(options.bids.has_value(), "bids", !is_one_of(format, {mps, lp}), "files that have bidders");
  allow(options.stock.has_value(), "goods", !is_one_of(format, {mps, lp}),
        "bids, and a model has its own quantities");
  allow(options.coalition_column.has_value(), "coalition_column", is_list, "CSV and JSON");
  allow(options.value_column.has_value(), "value_column",
        is_list || is_one_of(format, {edges, gml}), "CSV, JSON, edges and GML");
  allow(options.modularity, "modularity", has_pairs(format), pairs);
  allow(options.directed, "directed", has_pairs(format), pairs);
  allow(options.resolution.has_value(), "resolution", options.modularity,
        option_name("modularity"));
  allow(options.encoding.has_value(), "encoding", !is_one_of(format, {npy, raw}), "text");
  if (const std::size_t most = has_pairs(format) ? kMostPairAgents : kMaxListedAgents;
      options.names.size() > most) {
    throw InputError(fmt::format("{} has more than {} {}s, which is the limit",
                                 option_name("names"), most, options.noun()));
  }
  check_names(options);
}

FileBytes unpack(const FileBytes& file, const std::string& path, const ReadOptions& options) {
  const FileName name(path);
  if (name.is_workbook() ? options.encoding.has_value() : options.sheet.has_value()) {
    throw InputError(options.sheet && !name.is_workbook()
                         ? option_name("sheet") + " applies only to .xlsx and .ods"
                         : option_name("encoding") + " does not apply to a workbook");
  }
  FileBytes plain = name.is_compressed ? owning(gunzip(file.bytes, options.poll)) : file;
  if (options.encoding) plain = owning(decode(plain.bytes, *options.encoding));
  if (name.is_workbook()) plain = owning(sheet_as_text(plain.bytes, options));
  plain.is_tabbed = name.is_workbook();
  return plain;
}

Reading read_game(const std::string& path, const ReadOptions& options) {
  return read_with(path, options, [&](const FileBytes& file, Format format) {
    const bool may_be_edges = !options.format && format == Format::csv && !options.coalition_column;
    const Text start{file.bytes.substr(file.bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0),
                     file.is_tabbed};
    return parse_game(file, may_be_edges && is_edge_table(start) ? Format::edges : format, options);
  });
}

AuctionReading read_auction(const std::string& path, ReadOptions options) {
  options.goods = true;
  if (options.requests) options.format = Format::csv;
  return read_with(path, options, [&](const FileBytes& file, Format format) {
    return parse_auction(file, format, options);
  });
}

WeightedGraph read_links(const std::string& path, const ReadOptions& options) {
  const FileName name(path);
  const Format format =
      name.extension == ".gml" || name.extension == ".net" ? name.format(false) : Format::edges;
  const FileBytes file = unpack(open_file(path, options.poll), path, options);
  return parse_graph({as_utf8(file.bytes), file.is_tabbed}, format,
                     NameIndex::of_game(options.names), options);
}

Reading parse_game(const FileBytes& file, Format format, ReadOptions options) {
  options.format = format;
  check_options(format, options);
  if (file.bytes.empty()) throw InputError("the file is empty");
  if (format == Format::npy) return read_npy(file, options);
  if (format == Format::raw) return read_raw(file, options);
  if (format == Format::matrix && is_npy(file.bytes)) return read_npy_matrix(file, options);
  const Text text = text_of_file(file, options);
  switch (format) {
    case Format::text: return read_text_vector(text, options);
    case Format::csv: return read_csv(text, options);
    case Format::json: return read_json(text, options);
    case Format::spp: return read_spp(text, options);
    case Format::matrix: return read_sheet(text, options);
    case Format::triangle: return read_triangle(text, options);
    case Format::mtx: return read_matrix_market(text, options);
    case Format::mps:
    case Format::lp: return read_partitioning(text, options);
    case Format::cats: throw InputError("this is an auction, and no game");
    default:
      return graph_game(
          parse_graph(text, format, NameIndex(options.names, kMostPairAgents), options), options);
  }
}

AuctionReading parse_auction(const FileBytes& file, Format format, ReadOptions options) {
  options.format = format;
  options.goods = true;
  if (options.stock && options.names.empty() && is_one_of(format, {Format::csv, Format::json})) {
    options.names = options.stock->names;
  }
  check_options(format, options);
  if (file.bytes.empty()) throw InputError("the file is empty");
  AuctionReading reading = parse_bids(file, format, options);
  if (options.stock) reading.auction = with_goods(reading.auction, *options.stock);
  return reading;
}

}  // namespace coalix::detail
