// The report as text, CSV and JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <coalix/bench.hpp>

#include "io/json.hpp"
#include "io/output_file.hpp"
#include "io/strings.hpp"
#include "model/text.hpp"
#include "race/figures.hpp"
#include "race/page.hpp"

namespace coalix {
namespace detail {
namespace {

std::string line(std::string_view text) { return printable(text) + '\n'; }

std::string aligned(const Grid& grid) {
  std::string text;
  for (const auto& row : grid) {
    std::string cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::size_t width = 0;
      for (const auto& other : grid) width = std::max(width, other[column].size());
      cells += fmt::format("  {:>{}}", row[column], width);
    }
    text += line(cells);
  }
  return text.empty() ? text : text + '\n';
}

/// The columns of the CSV are the keys of this.
Json as_json(const Measurement& m) {
  return {{"layout", m.layout},
          {"device", to_string(m.device)},
          {"agents", m.agents},
          {"seconds", json_number(m.seconds)},
          {"least_seconds", json_number(m.least_seconds)},
          {"most_seconds", json_number(m.most_seconds)},
          {"solve_seconds", json_number(m.solve_seconds)},
          {"splittings", json_number(m.splittings)},
          {"splittings_per_second", json_number(rate_of(m))},
          {"optimum", json_number(m.optimum)},
          {"skipped", m.skipped.empty() ? Json() : Json(m.skipped)}};
}

std::string as_json(const BenchReport& report) {
  const BenchOptions& options = report.options;
  Json json{{"version", version()},
            {"title", options.title},
            {"mapping", options.mapping == Mapping::block ? "block" : "thread"},
            {"block_size", options.block_size},
            {"huge_pages", options.huge_pages},
            {"repeats", options.repeats},
            {"budget", json_number(options.budget)},
            {"sense", options.minimize ? "minimize" : "maximize"},
            {"optima_agree", report.optima_agree},
            {"interrupted", report.interrupted},
            {"notes", report.notes},
            {"devices", Json::array()},
            {"measurements", Json::array()}};
  for (const BenchDevice& device : report.devices) {
    json["devices"].push_back(
        {{"device", to_string(device.device)}, {"name", device.name}, {"ceiling", device.ceiling}});
  }
  for (const Measurement& m : report.measurements) json["measurements"].push_back(as_json(m));
  return json_line(json);
}

/// An apostrophe keeps a spreadsheet from taking text for a formula.
std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  const std::string text = printable(value.get<std::string>());
  std::string cell = !text.empty() && has("=+-@", text.front()) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return has(text, ',') || has(text, ';') || has(text, '"') ? '"' + cell + '"' : cell;
}

std::string as_csv(const BenchReport& report) {
  const Json blank = as_json(Measurement{});
  std::vector<std::string> cells;
  for (const auto& item : blank.items()) cells.push_back(item.key());
  std::string csv = fmt::format("{}\n", fmt::join(cells, ","));
  for (const Measurement& m : report.measurements) {
    std::ranges::transform(as_json(m), cells.begin(), csv_cell);
    csv += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return csv;
}

}  // namespace
}  // namespace detail

std::string to_text(const BenchReport& report) {
  using namespace detail;
  std::string text =
      line("Layouts on " + report.options.title) + line(describe_settings(report.options));
  for (const BenchDevice& device : report.devices) {
    const Standings standings(report, device);
    text +=
        '\n' + line(standings.heading) + aligned(standings.times()) + aligned(standings.rates());
    for (const std::string& remark : standings.remarks()) text += line(remark);
  }
  text += '\n';
  for (const std::string& verdict : verdicts(report)) text += line(verdict);
  return text;
}

void write_report(const BenchReport& report, const std::filesystem::path& folder) {
  using namespace detail;
  make_folder(folder);
  OutputFile csv(folder / "bench.csv");
  OutputFile json(folder / "bench.json");
  OutputFile page(folder / "bench.html");
  csv.write(as_csv(report));
  json.write(as_json(report));
  page.write(report_page(report));
  for (OutputFile* file : {&csv, &json, &page}) file->commit();
}

}  // namespace coalix
