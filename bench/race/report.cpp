// The report as text, CSV and JSON.
#include "race/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <coalix/bench.hpp>
#include <deque>
#include <ranges>
#include <regex>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "io/csv_writer.hpp"
#include "io/json_writer.hpp"
#include "io/output_file.hpp"
#include "race/charts.hpp"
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

/// NaN and empty text are unknown.
using Cell = std::variant<double, std::string_view>;

/// The columns of the CSV, and the keys in the JSON.
std::vector<std::pair<std::string_view, Cell>> cells_of(const Measurement& m) {
  return {{"layout", m.layout},
          {"device", to_string(m.device)},
          {"agents", static_cast<double>(m.agents)},
          {"seconds", m.seconds},
          {"least_seconds", m.least_seconds},
          {"most_seconds", m.most_seconds},
          {"solve_seconds", m.solve_seconds},
          {"splittings", m.splittings},
          {"splittings_per_second", rate_of(m)},
          {"optimum", m.optimum},
          {"skipped", m.skipped},
          {"score_bits", static_cast<double>(m.score_bits)},
          {"table_bytes", m.table_bytes},
          {"mapping", m.launch ? word_for(m.launch->mapping) : ""},
          {"block_size", m.launch ? m.launch->block_size : std::nan("")}};
}

std::string as_json(const BenchReport& report) {
  const BenchOptions& options = report.options;
  JsonWriter json;
  const auto write_device = [&](const BenchDevice& device) {
    json.object([&] {
      json.field("device", to_string(device.device));
      json.field("name", device.name);
      json.field("ceiling", device.ceiling);
      json.field("ceiling_16", device.ceiling_16);
      json.field_or_null("model", !device.model.empty(), device.model);
      json.field_or_null("driver", !device.driver.empty(), device.driver);
      json.field("cache_bytes", [&] {
        json.object([&] {
          for (const Cache& cache : device.caches) json.field(cache.name, cache.bytes);
        });
      });
    });
  };
  const auto write_measurement = [&](const Measurement& m) {
    json.object([&] {
      for (const auto& [key, cell] : cells_of(m)) {
        if (const auto* text = std::get_if<std::string_view>(&cell)) {
          json.field_or_null(key, !text->empty(), *text);
        } else {
          json.field(key, std::get<double>(cell));
        }
      }
    });
  };
  const auto write_sweep = [&](std::string_view key, const auto& settings) {
    settings.size() == 1 ? json.field(key, settings.front()) : json.field(key, settings);
  };
  json.line([&] {
    json.field("version", version());
    json.field("compiler", report.compiler);
    json.field_or_null("command", !options.command.empty(), options.command);
    json.field("title", options.title);
    write_sweep("mapping", options.mapping | std::views::transform(word_for));
    write_sweep("block_size", options.block_size);
    json.field("huge_pages", options.huge_pages);
    json.field("repeats", options.repeats);
    json.field("budget", options.budget);
    json.field("sense", options.minimize ? "minimize" : "maximize");
    json.field("optima_agree", report.optima_agree);
    json.field("interrupted", report.interrupted);
    json.field("notes", report.notes);
    json.field("devices", [&] { json.list(report.devices, write_device); });
    json.field("measurements", [&] { json.list(report.measurements, write_measurement); });
  });
  return json.take();
}

std::string csv_cell(const Cell& value) {
  const double* number = std::get_if<double>(&value);
  return number != nullptr ? number_cell(*number)
                           : text_cell(printable(std::get<std::string_view>(value)));
}

std::string as_csv(const BenchReport& report) {
  std::vector<std::string> cells;
  for (const auto& [key, cell] : cells_of({})) cells.emplace_back(key);
  std::string csv = fmt::format("{}\n", fmt::join(cells, ","));
  for (const Measurement& m : report.measurements) {
    std::ranges::transform(cells_of(m), cells.begin(),
                           [](const auto& x) { return csv_cell(x.second); });
    csv += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return csv;
}

constexpr std::array kReportFiles{"bench.html", "bench.csv", "bench.json"};

std::vector<std::filesystem::path> charts_in(const std::filesystem::path& folder) {
  const std::regex chart(R"(bench-[cg]pu(-(thread|block)-\d+)?-(time|rate|sweep)\.svg)");
  std::vector<std::filesystem::path> charts;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (std::regex_match(entry.path().filename().string(), chart)) charts.push_back(entry.path());
  }
  return charts;
}

}  // namespace

void require_report_replaceable(const std::filesystem::path& folder) {
  for (const char* name : kReportFiles) require_replaceable(folder / name);
  for (const std::filesystem::path& chart : charts_in(folder)) require_replaceable(chart);
}

}  // namespace detail

std::string to_text(const BenchReport& report) {
  using namespace detail;
  std::string text = line("Layouts on " + report.options.title) + line(describe_settings(report));
  for (const std::string& fact : describe_machine(report)) text += line(fact);
  for (const Standings& standings : standings_of(report)) {
    text +=
        '\n' + line(standings.heading) + aligned(standings.times()) + aligned(standings.rates());
    for (const std::string& remark : standings.remarks()) text += line(remark);
  }
  if (!text.ends_with("\n\n")) text += '\n';
  text += aligned(sweep_times(sweep_of(report)));
  for (const std::string& verdict : verdicts(report)) text += line(verdict);
  return text;
}

void write_report(const BenchReport& report, const std::filesystem::path& folder) {
  using namespace detail;
  make_folder(folder);
  const auto [page_name, csv_name, json_name] = kReportFiles;
  std::deque<OutputFile> files;
  files.emplace_back(folder / csv_name).write(as_csv(report));
  files.emplace_back(folder / json_name).write(as_json(report));
  files.emplace_back(folder / page_name).write(report_page(report));
  const auto add = [&](const std::vector<Picture>& charts) {
    for (const Picture& chart : charts) {
      files.emplace_back(folder / chart.file_name).write(chart.svg);
    }
  };
  for (const Standings& standings : standings_of(report)) add(charts_of(report, standings));
  add(charts_of(report, sweep_of(report)));
  // Those of an earlier report would pass for charts of the new one's figures.
  std::error_code ignored;
  for (const std::filesystem::path& chart : charts_in(folder)) remove(chart, ignored);
  for (OutputFile& file : files) file.commit();
}

}  // namespace coalix
