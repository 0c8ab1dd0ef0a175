#include "io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "io/edge_list.hpp"
#include "io/formats.hpp"
#include "io/pair_game.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kAskForFormat = "give --format npy, raw, text, csv, edges or matrix";

Format format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return Format::npy;
  if (extension == ".txt") return Format::text;
  if (extension == ".csv" || extension == ".tsv") return Format::csv;
  if (extension == ".edges" || extension == ".edgelist") return Format::edges;
  if (extension == ".xlsx" || extension == ".xls" || extension == ".ods") {
    throw InputError("this is a workbook; save the sheet as CSV");
  }
  throw InputError(fmt::format("the name does not tell the format; {}", kAskForFormat));
}

/// An option that would be ignored is more likely a mistake than not.
void check_options(Format format, const ReadOptions& options) {
  const bool list = format == Format::csv;
  const bool pairs = format == Format::edges || format == Format::matrix;
  const auto refuse = [](bool misplaced, std::string_view option, std::string_view formats) {
    if (misplaced) throw InputError(fmt::format("{} applies only to {}", option, formats));
  };
  refuse(options.dtype && format != Format::raw, "--dtype", "--format raw");
  refuse(options.order && (list || pairs), "--order", "bare vectors of values (npy, raw and text)");
  refuse(options.keys && !list, "--keys", "CSV");
  refuse(options.missing && !list, "--missing", "CSV");
  refuse(options.coalition_column && !list, "--coalition-column", "CSV");
  refuse(options.value_column && !list && format != Format::edges, "--value-column",
         "CSV and edges");
  refuse(options.modularity && !pairs, "--modularity", "--format edges and --format matrix");
  if (pairs && options.names.size() > kMaskBits) {
    throw InputError(fmt::format("--names has more than {} agents, which is the limit", kMaskBits));
  }

  std::set<std::string_view> seen;
  for (const std::string& name : options.names) {
    if (name.empty()) throw InputError("--names has an empty name");
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("--names has {} twice", quote(name)));
    }
  }
}

}  // namespace

Reading read_game(const std::string& path, const ReadOptions& options) {
  if (path == "-" && !options.format) throw InputError(std::string(kAskForFormat));
  const FileBytes file = open_file(path, options.poll);
  const Format format = options.format ? *options.format : format_of(path);
  check_options(format, options);
  if (file.bytes.empty()) throw InputError("the file is empty");
  if (format == Format::npy) return read_npy(file, options);
  if (format == Format::raw) return read_raw(file, options);
  if (format == Format::matrix && is_npy(file.bytes)) return read_npy_matrix(file, options);

  const std::string_view text = as_text(file.bytes);
  if (format == Format::text) return read_text_vector(text, options);
  if (format == Format::edges) return read_graph(parse_edges(text, options), options);
  if (format == Format::matrix) return read_sheet(text, options);
  return read_csv(text, options);
}

}  // namespace coalix::detail
