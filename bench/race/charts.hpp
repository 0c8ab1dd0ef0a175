// The report's pictures, each a whole SVG image.
#pragma once

#include <coalix/bench.hpp>
#include <string>
#include <string_view>

#include "race/figures.hpp"
#include "race/warp.hpp"

namespace coalix::detail {

/// Makes any text plain text in HTML or SVG.
std::string escape_html(std::string_view text);

/// A layout has one colour throughout a report.
std::string_view colour_of(const BenchReport& report, std::string_view layout);

/// Time against n, and splittings a second against n under the ceiling. Empty if nothing ran.
std::string time_chart(const BenchReport& report, const Standings& standings);
std::string rate_chart(const BenchReport& report, const Standings& standings);

/// A row for each cache line that is touched, and a cell for each of its entries.
std::string footprint_picture(const Footprint& footprint, std::string_view colour);

}  // namespace coalix::detail
