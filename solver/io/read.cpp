#include "io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/formats.hpp"
#include "io/list_draft.hpp"
#include "io/pair_game.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

std::string ask_for_format() {
  return fmt::format("give {} npy, raw, text, csv, json, spp, edges or matrix",
                     option_name("format"));
}

GameFormat format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return GameFormat::npy;
  if (extension == ".txt") return GameFormat::text;
  if (extension == ".csv" || extension == ".tsv") return GameFormat::csv;
  if (extension == ".json") return GameFormat::json;
  if (extension == ".spp") return GameFormat::spp;
  if (extension == ".edges" || extension == ".edgelist") return GameFormat::edges;
  refuse_extension(extension, ask_for_format());
}

}  // namespace

void refuse_extension(std::string_view extension, std::string_view mend) {
  if (extension.starts_with(".xls") || extension == ".ods" || extension == ".numbers") {
    throw InputError("this is a workbook; save the sheet as CSV");
  }
  throw InputError(fmt::format("the name does not tell the format; {}", mend));
}

// An option that would be ignored is more likely a mistake than not.
void check_options(GameFormat format, const ReadOptions& options) {
  const bool vector =
      format == GameFormat::npy || format == GameFormat::raw || format == GameFormat::text;
  const bool csv = format == GameFormat::csv;
  const bool keyed = csv || format == GameFormat::json;
  const bool pairs = format == GameFormat::edges || format == GameFormat::matrix;
  const auto refuse = [](bool misplaced, std::string_view option, std::string_view formats) {
    if (!misplaced) return;
    throw InputError(fmt::format("{} applies only to {}", option_name(option), formats));
  };
  refuse(options.dtype && format != GameFormat::raw, "dtype", option_with("format", "raw"));
  refuse(options.order && !vector, "order", "bare vectors of values (npy, raw and text)");
  refuse(options.keys && !keyed, "keys", "CSV and JSON");
  refuse(options.missing && !keyed, "missing", "CSV and JSON");
  refuse(options.coalition_column && !csv, "coalition_column", "CSV");
  refuse(options.value_column && !csv && format != GameFormat::edges, "value_column",
         "CSV and edges");
  refuse(options.modularity && !pairs, "modularity",
         option_with("format", "edges") + " and " + option_with("format", "matrix"));
  if (const std::size_t most = pairs ? kMaskBits : kMaxListedAgents; options.names.size() > most) {
    throw InputError(fmt::format("{} has more than {} {}s, which is the limit",
                                 option_name("names"), most, options.noun()));
  }

  std::set<std::string_view> seen;
  for (const std::string& name : options.names) {
    if (name.empty()) throw InputError(option_name("names") + " has an empty name");
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("{} has {} twice", option_name("names"), quote(name)));
    }
  }
}

Reading read_game(const std::string& path, const ReadOptions& options) {
  if (path == "-" && !options.format) throw InputError(ask_for_format());
  return read_file_with(path, options.poll, [&](const FileBytes& file) {
    return parse_game(file, options.format ? *options.format : format_of(path), options);
  });
}

Reading parse_game(const FileBytes& file, GameFormat format, const ReadOptions& options) {
  check_options(format, options);
  if (file.bytes.empty()) throw InputError("the file is empty");
  if (format == GameFormat::npy) return read_npy(file, options);
  if (format == GameFormat::raw) return read_raw(file, options);
  if (format == GameFormat::json) return read_json(file.bytes, options);
  if (format == GameFormat::matrix && is_npy(file.bytes)) return read_npy_matrix(file, options);

  const std::string_view text = as_utf8(file.bytes);
  if (format == GameFormat::text) return read_text_vector(text, options);
  if (format == GameFormat::spp) return read_spp(text, options);
  if (format == GameFormat::edges) return read_graph(parse_edges(text, options), options);
  if (format == GameFormat::matrix) return read_sheet(text, options);
  return read_csv(text, options);
}

}  // namespace coalix::detail
