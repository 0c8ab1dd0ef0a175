#include "race/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "race/charts.hpp"
#include "race/svg.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 1040px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em; overflow-wrap: anywhere }
h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #ccc }
.row { display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: flex-start; margin: 1em 0; overflow-x: auto }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 1px 0.6em; text-align: right; white-space: nowrap }
th { border-bottom: 1px solid #999 }
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escape_html(text));
}

std::string row(std::string_view html) {
  return fmt::format("<div class=\"row\">\n{}</div>\n", html);
}

std::string table(const Grid& grid) {
  std::string rows;
  for (const auto& cells : grid) {
    const std::string_view tag = rows.empty() ? "th" : "td";
    rows += "<tr>";
    for (const std::string& cell : cells) rows += element(tag, cell);
    rows += "</tr>";
  }
  return fmt::format("<table>{}</table>\n", rows);
}

std::string images(const std::vector<Picture>& pictures) {
  std::string html;
  for (const Picture& picture : pictures) html += picture.svg;
  return html;
}

std::string sweep_section(const BenchReport& report) {
  const std::vector<Measurement> sweep = sweep_of(report);
  if (sweep.empty()) return "";
  return element("h2", "GPU: mappings and block sizes") +
         row(images(charts_of(report, sweep)) + table(sweep_times(sweep)));
}

std::string device_section(const BenchReport& report, const Standings& standings) {
  std::string html = element("h2", standings.heading);
  for (const std::string& remark : standings.remarks()) html += element("p", remark);
  return html + row(images(charts_of(report, standings))) +
         row(table(standings.times()) + table(standings.rates()));
}

constexpr std::string_view kChartLegend =
    "In the charts, a whisker spans the repeats, and a ring marks the first table that is larger "
    "than a cache. A ceiling is the device's measured rate of add+max steps on registers alone.";

constexpr std::string_view kWarpLegend =
    "A row is a cache line of 128 bytes, with its number. Coloured cells are the entries that are "
    "wanted, some by several threads. Dark grey is the rest of the 32-byte sectors that come with "
    "them. Level by level, a splitting takes two such loads. Tiled copies whole tiles into shared "
    "memory, and uses each load from there in many splittings.";

std::string warp_section(const BenchReport& report) {
  int agents = 12;
  for (const Measurement& m : report.measurements) {
    agents = std::clamp(m.agents, agents, kMaxLayoutAgents);
  }
  std::string html =
      element("h2", "What a warp touches") +
      element("p", fmt::format("One typical load by the 32 threads of a GPU's warp at n = {}, "
                               "computed from each layout's addresses. {}",
                               agents, kWarpLegend));
  for (const Launch launch : launches_of(report.options)) {
    if (launch.block_size != report.options.block_size.front()) continue;
    std::string pictures;
    for (const Footprint& footprint :
         warp_footprints(report.options.layouts, agents, tuning_of(launch))) {
      pictures += footprint_picture(footprint, colour_of(report, footprint.layout));
    }
    html += element("p", fmt::format("With a {} for each coalition:", word_for(launch.mapping))) +
            row(pictures);
  }
  return html;
}

}  // namespace

std::string report_page(const BenchReport& report) {
  const std::string title = "Layouts on " + report.options.title;
  std::string body =
      element("h1", title) + element("p", describe_settings(report)) + element("p", kChartLegend);
  for (const std::string& verdict : verdicts(report)) body += element("p", verdict);
  body += sweep_section(report);
  for (const Standings& standings : standings_of(report)) body += device_section(report, standings);
  body += warp_section(report) + element("h2", "The machine");
  for (const std::string& line : describe_machine(report)) body += element("p", line);
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" "
      "content=\"width=device-width\">\n{}<style>{}</style>\n{}</html>\n",
      element("title", title), kStyle, body);
}

}  // namespace coalix::detail
