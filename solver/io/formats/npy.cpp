// NumPy's .npy: a magic string, a version, the length of the header, a header that is a Python
// dict with the keys descr, fortran_order and shape, and the array's bytes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <coalix/error.hpp>
#include <utility>
#include <vector>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/cells/strings.hpp"
#include "io/formats/formats.hpp"
#include "io/matrix.hpp"
#include "io/read_tables.hpp"
#include "io/vector.hpp"
#include "model/book.hpp"
#include "model/table_stack.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count) throw InputError("the file is cut off within its .npy header");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::string_view take_header(std::string_view& bytes) {
  if (!skip_prefix(bytes, kMagic)) {
    throw InputError("this is not an .npy file; write it with numpy.save, or give its " +
                     option_name("format"));
  }
  const int version = static_cast<unsigned char>(take_bytes(bytes, 2).front());
  if (version < 1 || version > 3) {
    throw InputError(fmt::format("this is version {} of .npy, and only 1 to 3 are known", version));
  }
  std::size_t length = 0;
  for (int shift = 0; const char byte : take_bytes(bytes, version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return take_bytes(bytes, length);
}

/// The value of `key` in the header, without its quotes or brackets.
std::string_view header_field(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  std::string_view value = colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
  if (value.empty()) throw InputError(fmt::format("the .npy header is damaged: it has no {}", key));
  const char closing = value.front() == '(' ? ')' : value.front();
  value.remove_prefix(1);
  return trim(take_until(value, [&](char c) { return c == closing; }));
}

/// Reads a descr such as <f8.
Table table_of_type(std::string_view descr) {
  constexpr std::string_view kKinds = "fiub";
  constexpr std::array kKindOf{NumberKind::floating, NumberKind::signed_integer,
                               NumberKind::unsigned_integer, NumberKind::unsigned_integer};
  if (descr.size() == 3 && has("<>|", descr[0]) && has(kKinds, descr[1]) && is_digit(descr[2])) {
    const NumberType type{kKindOf[kKinds.find(descr[1])], static_cast<std::size_t>(descr[2] - '0')};
    if (is_supported(type)) {
      return {.type = type, .endian = descr[0] == '>' ? std::endian::big : std::endian::little};
    }
  }
  throw InputError(
      fmt::format("the array's type is {}, but values must be float32, float64 or "
                  "integers; convert it with astype(float)",
                  quote(descr)));
}

struct Shape {
  std::string_view text;
  /// Empty if any is no number.
  std::vector<std::uint64_t> lengths = {};

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(
        fmt::format("the array's shape is {}, but {}", quote(fmt::format("({})", text)), problem));
  }
};

Shape shape_in(std::string_view header) {
  Shape shape{header_field(header, "shape")};
  for (std::string_view rest = shape.text; !rest.empty(); skip_prefix(rest, ",")) {
    const auto length =
        parse_whole<std::uint64_t>(trim(take_until(rest, [](char c) { return c == ','; })));
    if (!length) return {shape.text};
    shape.lengths.push_back(*length);
  }
  return shape;
}

bool is_fortran(std::string_view header) {
  const std::size_t colon = header.find(':', header.find("fortran_order"));
  return colon != std::string_view::npos && trim(header.substr(colon + 1)).starts_with("True");
}

/// `bytes` are those after the header.
void check_length(std::string_view bytes, std::uint64_t count, NumberType type) {
  const std::uint64_t present = bytes.size() / type.bytes;
  if (present < count) {
    throw InputError(fmt::format(
        "the file is cut off: its header promises {} values, and it holds {}", count, present));
  }
  if (bytes.size() > count * type.bytes) {
    throw InputError(fmt::format("{} follow the array; save one array to a file",
                                 format_count(bytes.size() - count * type.bytes, "byte")));
  }
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Reading read_npy(const FileBytes& file, const ReadOptions& options) {
  std::string_view bytes = file.bytes;
  const std::string_view header = take_header(bytes);
  Table table = table_of_type(header_field(header, "descr"));
  const Shape shape = shape_in(header);
  if (shape.lengths.size() != 1) {
    shape.fail(fmt::format(
        "a game has one dimension; for a game in each row {}, or for pair weights give {}",
        options_are_keywords() ? "load the array and use solve_batch" : "give --batch",
        option_with("format", "matrix")));
  }
  const std::uint64_t count = shape.lengths[0];
  check_length(bytes, count, table.type);
  table.data = bytes.data();
  table.owner = file.owner;
  return read_vector(table, count, std::nullopt, ".npy of " + type_name(table.type), options);
}

// Fortran's order only transposes a matrix, which changes no pair's weight.
Reading read_npy_matrix(const FileBytes& file, const ReadOptions& options) {
  std::string_view bytes = file.bytes;
  const std::string_view header = take_header(bytes);
  Table table = table_of_type(header_field(header, "descr"));
  const Shape shape = shape_in(header);
  if (shape.lengths.size() != 2 || shape.lengths[0] != shape.lengths[1]) {
    shape.fail("a matrix of pair weights is square");
  }
  const std::uint64_t side = shape.lengths[0];
  check_matrix_size(side);
  check_length(bytes, side * side, table.type);
  table.data = bytes.data();
  table.agents = static_cast<int>(std::bit_width(side * side));  // so that every cell has a mask

  Matrix matrix{default_names(side, 0, options), std::vector<double>(side * side),
                std::vector<std::size_t>(side), "in .npy of " + type_name(table.type)};
  if (table.type.bytes == sizeof(float)) matrix.rounding = 1e-6;
  const auto cells = table_source(table);
  for (Mask i = 0; i < side * side; ++i) matrix.cells[i] = cells->value(i, Sense::maximize);
  return read_matrix(std::move(matrix), options);
}

TablesReading read_tables(const std::string& path, const ReadOptions& options) {
  return read_file_with(path, options.poll, [&](const FileBytes& file) {
    return parse_tables(unpack(file, path, options), options);
  });
}

TablesReading parse_tables(const FileBytes& file, const ReadOptions& options) {
  check_options(Format::npy, options);
  if (!is_npy(file.bytes)) throw InputError("this is not an .npy file; write it with numpy.save");
  std::string_view bytes = file.bytes;
  const std::string_view header = take_header(bytes);
  Table table = table_of_type(header_field(header, "descr"));
  const Shape shape = shape_in(header);
  const std::string wanted = options.goods ? "(bidders, 2^goods)" : "(games, 2^agents)";
  if (shape.lengths.empty() || shape.lengths.size() > 2) shape.fail("must be " + wanted);
  const std::uint64_t rows = shape.lengths.size() == 2 ? shape.lengths.front() : 1;
  const std::uint64_t columns = shape.lengths.back();
  if (!is_vector_length(columns, std::nullopt) ||
      columns > bit(kMaxAgents) / std::max<std::uint64_t>(rows, 1) ||
      (options.goods && !std::has_single_bit(columns))) {
    shape.fail(
        fmt::format("must be {}{}", wanted,
                    std::has_single_bit(rows) && rows > columns ? "; is it transposed?" : ""));
  }
  if (rows > 1 && columns > 1 && is_fortran(header)) {
    throw InputError("the array is in Fortran's order; save numpy.ascontiguousarray of it");
  }
  check_length(bytes, rows * columns, table.type);
  table.data = bytes.data();
  table.owner = file.owner;
  table = fit_table(std::move(table), columns, std::nullopt, options);
  return {TableStack{table, rows}.wrap(),
          options.names.empty() ? numbered(table.agents) : options.names,
          fmt::format(".npy of {}, {} of {}", type_name(table.type), format_count(rows, "table"),
                      describe_values(table, columns))};
}

AuctionReading read_valuations(const FileBytes& file, const ReadOptions& options) {
  constexpr std::size_t kMostTables = 100'000;
  if (options.bids == Bids::inclusive) {
    throw InputError(
        option_with("bids", "or") +
        " does not apply to complete valuations, where a bidder wins one bundle; leave it out");
  }
  TablesReading reading = parse_tables(file, options);
  if (reading.tables.size() > kMostTables) {
    throw InputError(
        fmt::format("the array has more than {} bidders, which is the limit", kMostTables));
  }
  Book book = Book::of(Auction::from_tables(reading.tables));
  book.goods = std::move(reading.names);
  return {std::move(book).wrap(), std::move(reading.description), {}};
}

std::string npy_header(const std::vector<std::uint64_t>& shape) {
  // Version 1.0, padded so that the array starts at a multiple of 128 bytes.
  constexpr std::size_t kBefore = 10;
  constexpr std::size_t kAlignment = 128;
  const std::string dict =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}{}), }}",
                  std::endian::native == std::endian::big ? '>' : '<', fmt::join(shape, ", "),
                  shape.size() == 1 ? "," : "");
  const std::size_t length = ((kBefore + dict.size()) / kAlignment + 1) * kAlignment - kBefore;
  return fmt::format("{}{:c}{:c}{}{}{:{}}\n", kMagic, 1, 0, static_cast<char>(length),
                     static_cast<char>(length >> 8), dict, length - 1);
}

}  // namespace coalix::detail
