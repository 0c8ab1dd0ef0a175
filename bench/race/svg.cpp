#include "race/svg.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace coalix::detail {

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += std::string_view("&<>\"'").find(c) != std::string_view::npos
                   ? fmt::format("&#{};", int{c})
                   : std::string(1, c);
  }
  return escaped;
}

std::string svg_image(double width, double height, std::string_view title, std::string_view body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(font-family="sans-serif" font-size="12"><title>{2}</title><rect width="{0}" height="{1}" fill="white"/>)"
      "\n{3}</svg>\n",
      width, height, escape_html(title), body);
}

std::string svg_label(double x, double y, std::string_view anchor, std::string_view text,
                      std::string_view colour) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)"
                     "\n",
                     x, y + 4, anchor, colour, escape_html(text));
}

}  // namespace coalix::detail
