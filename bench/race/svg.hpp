// The pieces of an SVG image that every picture uses.
#pragma once

#include <string>
#include <string_view>

namespace coalix::detail {

/// Makes any text plain text in HTML or SVG.
std::string escape_html(std::string_view text);

/// A whole image, which serves as a file or within a page.
std::string svg_image(double width, double height, std::string_view title, std::string_view body);

/// Text whose middle is at this height.
std::string svg_label(double x, double y, std::string_view anchor, std::string_view text,
                      std::string_view colour = "#444");

}  // namespace coalix::detail
