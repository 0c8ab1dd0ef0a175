#include "race/line_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/numbers.hpp"
#include "race/svg.hpp"

namespace coalix::detail {
namespace {

class Drawing {
 public:
  explicit Drawing(const LineChart& chart) : chart_(chart) {
    for (const LineChart::Line& line : chart.lines) {
      for (const LineChart::Point& point : line.points) {
        first_x_ = std::min(first_x_, point.x);
        last_x_ = std::max(last_x_, point.x);
        include(point.least);
        include(point.most);
      }
    }
    for (const LineChart::Level& level : chart.levels) include(level.figure);
  }

  std::string draw() && {
    body_ = svg_label(kLeft, 14, "start", chart_.title, "black");
    add_axes();
    for (const LineChart::Level& level : chart_.levels) {
      add_rule(y(level.figure), "black");
      names_.insert({y(level.figure), {level.name, "black"}});
    }
    for (const LineChart::Line& line : chart_.lines) add_line(line);
    for (const auto& [mark, height] : marks_) {
      body_ += svg_label(x(mark.first), height - kLineHeight, "middle", mark.second);
    }
    // Each name is in the margin, as near to where its line ends as the other names allow.
    double free_from = kTop;
    for (const auto& [height, name] : names_) {
      free_from = std::max(free_from, height) + kLineHeight;
      body_ += svg_label(kRight + 8, free_from - kLineHeight, "start", name.first, name.second);
    }
    double height = std::max(kHeight, std::ceil(free_from));
    for (const std::string& line : chart_.caption) {
      body_ += svg_label(8, height + kLineHeight / 2, "start", line);
      height += kLineHeight + 2;
    }
    return svg_image(kWidth, height, chart_.title, body_);
  }

 private:
  static constexpr double kWidth = 500;
  static constexpr double kHeight = 340;
  static constexpr double kLeft = 64;
  static constexpr double kRight = 380;
  static constexpr double kTop = 36;
  static constexpr double kBottom = 296;
  static constexpr double kLineHeight = 14;

  void include(double figure) {
    low_ = std::min(low_, std::floor(std::log10(figure)));
    high_ = std::max(high_, std::floor(std::log10(figure)) + 1);
  }

  [[nodiscard]] double x(int at) const {
    const double share = last_x_ > first_x_ ? 1.0 * (at - first_x_) / (last_x_ - first_x_) : 0.5;
    return std::lerp(kLeft + 10, kRight - 4, share);
  }

  [[nodiscard]] double y(double figure) const {
    return std::lerp(kBottom, kTop, (std::log10(figure) - low_) / (high_ - low_));
  }

  void add_rule(double height, std::string_view colour) {
    body_ += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="{}"/>)", kLeft, height, kRight, colour);
  }

  void add_axes() {
    body_ += svg_label((kLeft + kRight) / 2, kBottom + 32, "middle", chart_.x_title);
    // Where there are few powers of ten, they alone say too little.
    const std::vector<double> digits =
        high_ - low_ > 2 ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
    for (int power = static_cast<int>(low_); power <= high_; ++power) {
      for (const double digit : digits) {
        if (power == high_ && digit > 1) break;
        const double figure = digit * std::pow(10.0, power);
        add_rule(y(figure), "#ddd");
        body_ += svg_label(kLeft - 6, y(figure), "end", chart_.format_y(figure));
      }
    }
    for (int at = first_x_; at <= last_x_; at += 1 + (last_x_ - first_x_) / 16) {
      body_ += svg_label(x(at), kBottom + 14, "middle", chart_.format_x(at));
    }
  }

  void add_point(const LineChart::Point& point, std::string_view colour) {
    const double across = x(point.x);
    const double down = y(point.figure);
    body_ +=
        fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" fill="{}"/>)", across, down, colour);
    if (point.most > point.least) {
      body_ += fmt::format(
          R"(<path class="spread" d="M{:.1f} {:.1f}h8m-4 0V{:.1f}m-4 0h8" fill="none" stroke="{}"/>)",
          across - 4, y(point.least), y(point.most), colour);
    }
    if (!point.mark.empty()) {
      body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="6" fill="none" stroke="{}"/>)",
                           across, down, colour);
      double& highest = marks_.try_emplace({point.x, point.mark}, down).first->second;
      highest = std::min(highest, down);
    }
  }

  void add_line(const LineChart::Line& line) {
    std::string path;
    for (const LineChart::Point& point : line.points) {
      path += fmt::format("{:.1f},{:.1f} ", x(point.x), y(point.figure));
      add_point(point, line.colour);
    }
    body_ += fmt::format(
        R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}"/>)"
        "\n",
        path, line.colour, line.dashes);
    names_.insert({y(line.points.back().figure), {line.name, line.colour}});
  }

  const LineChart& chart_;
  int first_x_ = std::numeric_limits<int>::max();
  int last_x_ = 0;
  /// Powers of ten.
  double low_ = kInfinity;
  double high_ = -kInfinity;
  std::string body_;
  /// Rings at one x share their label, which goes above the highest.
  std::map<std::pair<int, std::string_view>, double> marks_;
  /// Each with its colour, by height.
  std::multimap<double, std::pair<std::string_view, std::string_view>> names_;
};

}  // namespace

std::string draw_chart(const LineChart& chart) { return Drawing(chart).draw(); }

}  // namespace coalix::detail
