#pragma once

#include <coalix/bench.hpp>
#include <string>

namespace coalix::detail {

/// The report as one HTML file, which loads nothing and runs nothing.
std::string report_page(const BenchReport& report);

}  // namespace coalix::detail
