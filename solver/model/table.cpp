#include "model/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <coalix/error.hpp>
#include <coalix/layouts/rank.hpp>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

namespace coalix::detail {
namespace {

/// Finds a coalition's position in Order::size.
class SizeOrder {
 public:
  explicit SizeOrder(int agents) : agents_(agents), binomials_(agents + 1), last_(agents + 1) {
    std::uint64_t count = 0;
    for (int n = 0; n <= agents; ++n) {
      for (int k = 0; k <= n; ++k) binomials_[n][k] = binomial(n, k);
      count += binomial(agents, n);
      last_[n] = count - 1;
    }
  }

  /// Counts back from the last coalition of its size. Those that follow this one agree with it up
  /// to some member, and take all their remaining members from the agents after that member.
  [[nodiscard]] std::uint64_t position(Mask coalition) const {
    int remaining = size_of(coalition);
    std::uint64_t position = last_[remaining];
    for (; coalition != 0; coalition &= coalition - 1, --remaining) {
      position -= binomials_[agents_ - 1 - lowest_agent(coalition)][remaining];
    }
    return position;
  }

 private:
  int agents_;
  std::vector<std::array<std::uint64_t, kMaxAgents + 1>> binomials_;
  std::vector<std::uint64_t> last_;
};

template <class T>
class TableSource final : public Source {
 public:
  explicit TableSource(Table table)
      : Source(table.agents), table_(std::move(table)), size_order_(table_.agents) {}

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    if (sense == Sense::maximize && is_in_place(cube)) {
      return static_cast<const double*>(table_.data) + cube.fixed;
    }
    const double sign = sign_of(sense);
    for_each_coalition(
        cube, [&](std::uint64_t i, Mask coalition) { scratch[i] = sign * stored(coalition); });
    return scratch;
  }

  void gather(std::span<const Mask> coalitions, Sense sense, double* out) const override {
    for (const Mask coalition : coalitions) *out++ = sign_of(sense) * stored(coalition);
  }

 private:
  [[nodiscard]] bool is_in_place(Cube cube) const {
    return std::is_same_v<T, double> && cube.is_run() && table_.order == Order::binary &&
           table_.has_empty && table_.endian == std::endian::native &&
           std::bit_cast<std::uintptr_t>(table_.data) % alignof(double) == 0;
  }

  [[nodiscard]] double stored(Mask coalition) const {
    std::uint64_t position =
        table_.order == Order::size ? size_order_.position(coalition) : coalition;
    if (!table_.has_empty && position-- == 0) return 0;
    std::array<std::byte, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), static_cast<const std::byte*>(table_.data) + position * sizeof(T),
                sizeof(T));
    if (table_.endian != std::endian::native) std::ranges::reverse(bytes);
    return static_cast<double>(std::bit_cast<T>(bytes));
  }

  Table table_;
  SizeOrder size_order_;
};

/// A source over whichever of the types has the table's width.
template <class T, class... Others>
std::shared_ptr<const Source> source_by_width(Table table) {
  if constexpr (sizeof...(Others) > 0) {
    if (table.type.bytes != sizeof(T)) return source_by_width<Others...>(std::move(table));
  }
  return std::make_shared<TableSource<T>>(std::move(table));
}

}  // namespace

bool is_supported(NumberType type) {
  const std::size_t narrowest = type.kind == NumberKind::floating ? 4 : 1;
  return std::has_single_bit(type.bytes) && type.bytes >= narrowest && type.bytes <= 8;
}

std::shared_ptr<const Source> table_source(Table table) {
  using std::int8_t, std::int16_t, std::int32_t, std::int64_t;
  using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t;
  if (table.type.kind == NumberKind::floating) {
    return source_by_width<float, double>(std::move(table));
  }
  if (table.type.kind == NumberKind::signed_integer) {
    return source_by_width<int8_t, int16_t, int32_t, int64_t>(std::move(table));
  }
  return source_by_width<uint8_t, uint16_t, uint32_t, uint64_t>(std::move(table));
}

int agents_of_table(std::size_t count) {
  if (!std::has_single_bit(count) || count > bit(kMaxAgents)) {
    throw InputError(fmt::format(
        "the table has {} values, but n agents need 2^n, starting with the empty coalition's",
        count));
  }
  return std::countr_zero(count);
}

}  // namespace coalix::detail
