// Lines over whole numbers, on a logarithmic scale.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace coalix::detail {

struct LineChart {
  /// Its figures are above 0. A whisker shows the range from the least to the most.
  struct Point {
    int x = 0;
    double figure = 0;
    double least = 0;
    double most = 0;
    /// If there is one, the point gets a ring with this beside it.
    std::string mark = {};
  };

  struct Line {
    std::string name;
    std::string_view colour;
    std::string_view dashes;
    /// From left to right.
    std::vector<Point> points = {};
  };

  /// A rule across the chart.
  struct Level {
    std::string name;
    double figure = 0;
  };

  std::string title;
  std::string x_title;
  std::function<std::string(int)> format_x;
  std::function<std::string(double)> format_y;
  std::vector<Line> lines = {};
  std::vector<Level> levels = {};
  /// Lines of text below it.
  std::vector<std::string> caption = {};
};

/// A whole SVG image. There is at least one line.
std::string draw_chart(const LineChart& chart);

}  // namespace coalix::detail
