#include "io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "io/formats.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

Format format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return Format::npy;
  if (extension == ".txt") return Format::text;
  if (extension == ".csv" || extension == ".tsv") return Format::csv;
  if (extension == ".xlsx" || extension == ".xls" || extension == ".ods") {
    throw InputError("this is a workbook; save the sheet as CSV");
  }
  throw InputError("the name does not tell the format; give --format npy, raw, text or csv");
}

/// An option that would be ignored is more likely a mistake than not.
void check_options(Format format, const ReadOptions& options) {
  const bool list = format == Format::csv;
  const auto refuse = [](bool misplaced, std::string_view option, std::string_view formats) {
    if (misplaced) throw InputError(fmt::format("{} applies only to {}", option, formats));
  };
  refuse(options.dtype && format != Format::raw, "--dtype", "--format raw");
  refuse(options.order && list, "--order", "bare vectors of values (npy, raw and text)");
  refuse(options.keys && !list, "--keys", "CSV");
  refuse(options.missing && !list, "--missing", "CSV");
  refuse(options.coalition_column && !list, "--coalition-column", "CSV");
  refuse(options.value_column && !list, "--value-column", "CSV");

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
  if (path == "-" && !options.format) throw InputError("give --format npy, raw, text or csv");
  const FileBytes file = open_file(path, options.poll);
  const Format format = options.format ? *options.format : format_of(path);
  check_options(format, options);
  if (file.bytes.empty()) throw InputError("the file is empty");
  if (format == Format::npy) return read_npy(file, options);
  if (format == Format::raw) return read_raw(file, options);
  if (format == Format::text) return read_text_vector(as_text(file.bytes), options);
  return read_csv(as_text(file.bytes), options);
}

}  // namespace coalix::detail
