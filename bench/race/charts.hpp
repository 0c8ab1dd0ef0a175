// The report's pictures, each a whole SVG image.
#pragma once

#include <coalix/bench.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "race/figures.hpp"
#include "race/warp.hpp"

namespace coalix::detail {

struct Picture {
  std::string file_name;
  std::string svg;
};

/// A layout has one colour throughout a report.
std::string_view colour_of(const BenchReport& report, std::string_view layout);

/// Time against n, and splittings a second against n under the ceilings. None if nothing ran.
std::vector<Picture> charts_of(const BenchReport& report, const Standings& standings);

/// Time against block size, if there is a sweep.
std::vector<Picture> charts_of(const BenchReport& report, std::vector<Measurement> sweep);

/// A row for each cache line that is touched, and a cell for each of its entries.
std::string footprint_picture(const Footprint& footprint, std::string_view colour);

}  // namespace coalix::detail
