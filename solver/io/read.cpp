#include "io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/formats.hpp"
#include "io/list_draft.hpp"
#include "io/pair_game.hpp"
#include "io/strings.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kAskForFormat =
    "give --format npy, raw, text, csv, json, spp, edges or matrix";

Format format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return Format::npy;
  if (extension == ".txt") return Format::text;
  if (extension == ".csv" || extension == ".tsv") return Format::csv;
  if (extension == ".json") return Format::json;
  if (extension == ".spp") return Format::spp;
  if (extension == ".edges" || extension == ".edgelist") return Format::edges;
  refuse_extension(extension, kAskForFormat);
}

}  // namespace

void refuse_extension(std::string_view extension, std::string_view mend) {
  if (extension.starts_with(".xls") || extension == ".ods" || extension == ".numbers") {
    throw InputError("this is a workbook; save the sheet as CSV");
  }
  throw InputError(fmt::format("the name does not tell the format; {}", mend));
}

// An option that would be ignored is more likely a mistake than not.
void check_options(Format format, const ReadOptions& options) {
  const bool vector = format == Format::npy || format == Format::raw || format == Format::text;
  const bool csv = format == Format::csv;
  const bool keyed = csv || format == Format::json;
  const bool pairs = format == Format::edges || format == Format::matrix;
  const auto refuse = [](bool misplaced, std::string_view option, std::string_view formats) {
    if (misplaced) throw InputError(fmt::format("{} applies only to {}", option, formats));
  };
  refuse(options.dtype && format != Format::raw, "--dtype", "--format raw");
  refuse(options.order && !vector, "--order", "bare vectors of values (npy, raw and text)");
  refuse(options.keys && !keyed, "--keys", "CSV and JSON");
  refuse(options.missing && !keyed, "--missing", "CSV and JSON");
  refuse(options.coalition_column && !csv, "--coalition-column", "CSV");
  refuse(options.value_column && !csv && format != Format::edges, "--value-column",
         "CSV and edges");
  refuse(options.modularity && !pairs, "--modularity", "--format edges and --format matrix");
  if (const std::size_t most = pairs ? kMaskBits : kMaxListedAgents; options.names.size() > most) {
    throw InputError(
        fmt::format("--names has more than {} {}s, which is the limit", most, options.noun()));
  }

  std::set<std::string_view> seen;
  for (const std::string& name : options.names) {
    if (name.empty()) throw InputError("--names has an empty name");
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("--names has {} twice", quote(name)));
    }
  }
}

Reading read_game(const std::string& path, const ReadOptions& options) {
  if (path == "-" && !options.format) throw InputError(std::string(kAskForFormat));
  return read_file_with(path, options.poll, [&](const FileBytes& file) {
    return parse_game(file, options.format ? *options.format : format_of(path), options);
  });
}

Reading parse_game(const FileBytes& file, Format format, const ReadOptions& options) {
  check_options(format, options);
  if (file.bytes.empty()) throw InputError("the file is empty");
  if (format == Format::npy) return read_npy(file, options);
  if (format == Format::raw) return read_raw(file, options);
  if (format == Format::json) return read_json(file.bytes, options);
  if (format == Format::matrix && is_npy(file.bytes)) return read_npy_matrix(file, options);

  const std::string_view text = as_utf8(file.bytes);
  if (format == Format::text) return read_text_vector(text, options);
  if (format == Format::spp) return read_spp(text, options);
  if (format == Format::edges) return read_graph(parse_edges(text, options), options);
  if (format == Format::matrix) return read_sheet(text, options);
  return read_csv(text, options);
}

}  // namespace coalix::detail
