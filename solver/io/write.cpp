#include "io/write.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <coalix/error.hpp>
#include <iterator>
#include <span>
#include <vector>

#include "io/formats.hpp"
#include "io/output_file.hpp"

namespace coalix::detail {
namespace {

constexpr int kBlockBits = 16;

void append_key(Mask coalition, std::string& out) {
  out += "\"{";
  for (; coalition != 0; coalition &= coalition - 1) {
    out += fmt::format_int(lowest_agent(coalition)).c_str();
    if (size_of(coalition) > 1) out += ',';
  }
  out += "}\",";
}

std::string format_block(Format format, Mask first, std::span<const double> values) {
  if (format == Format::npy) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  }
  std::string text;
  for (Mask coalition = first; const double value : values) {
    if (format == Format::csv) append_key(coalition++, text);
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}\n"), value);
  }
  return text;
}

}  // namespace

void write_game(const Game& game, const std::string& path, Monitor& monitor) {
  const int agents = game.agents();
  const std::string extension = extension_of(path);
  Format format = Format::npy;
  std::string header = npy_header(bit(agents));
  double least_bytes_a_value = sizeof(double);
  if (extension == ".txt") {
    format = Format::text;
    header.clear();
    least_bytes_a_value = 2;
  } else if (extension == ".csv") {
    format = Format::csv;
    header = "coalition,value\n";
    least_bytes_a_value = 6 + agents;
  } else if (extension != ".npy") {
    throw InputError(fmt::format("cannot write {}: end its name in .npy, .txt or .csv", path));
  }

  OutputFile file(path, std::ldexp(least_bytes_a_value, agents));
  file.write(header);
  const Blocks blocks({0, first_agents(agents)}, kBlockBits);
  std::vector<double> scratch(blocks.block_size());
  monitor.plan(static_cast<double>(blocks.count()));
  for (std::uint64_t i = 0; i < blocks.count(); ++i) {
    const double* values =
        GameAccess::source(game).read(blocks[i], Sense::maximize, scratch.data());
    file.write(format_block(format, blocks[i].fixed, {values, scratch.size()}));
    monitor.advance(1);
  }
  file.commit();
}

}  // namespace coalix::detail
