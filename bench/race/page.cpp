#include "race/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "race/charts.hpp"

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

std::string device_section(const BenchReport& report, const BenchDevice& device) {
  const Standings standings(report, device);
  std::string html = element("h2", standings.heading);
  for (const std::string& remark : standings.remarks()) html += element("p", remark);
  return html + row(time_chart(report, standings) + rate_chart(report, standings)) +
         row(table(standings.times()) + table(standings.rates()));
}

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
  std::string pictures;
  for (const Footprint& footprint :
       warp_footprints(report.options.layouts, agents, tuning_of(report.options))) {
    pictures += footprint_picture(footprint, colour_of(report, footprint.layout));
  }
  return element("h2", "What a warp touches") +
         element("p", fmt::format("One typical load by the 32 threads of a GPU's warp at n = {}, "
                                  "computed from each layout's addresses. {}",
                                  agents, kWarpLegend)) +
         row(pictures);
}

}  // namespace

std::string report_page(const BenchReport& report) {
  const std::string title = "Layouts on " + report.options.title;
  std::string body =
      element("h1", title) + element("p", describe_settings(report.options) +
                                              " A device's ceiling is its measured rate of 32-bit "
                                              "add+max steps on registers alone.");
  for (const std::string& verdict : verdicts(report)) body += element("p", verdict);
  for (const BenchDevice& device : report.devices) body += device_section(report, device);
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" "
      "content=\"width=device-width\">\n{}<style>{}</style>\n{}{}{}</html>\n",
      element("title", title), kStyle, body, warp_section(report),
      element("p", fmt::format("Coalix {}", version())));
}

}  // namespace coalix::detail
