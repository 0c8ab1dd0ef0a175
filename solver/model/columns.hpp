#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <tuple>
#include <vector>

namespace coalix::detail {

/// A coalition, a bid, or any other set that has a value.
struct Column {
  /// The rows that it is in, such as agents or goods, in increasing order.
  std::span<const int> members;
  double value = 0;
  std::uint64_t id = 0;
  /// How many units it takes of each. Empty if that is always 1.
  std::span<const int> counts = {};

  [[nodiscard]] int count(std::size_t place) const { return counts.empty() ? 1 : counts[place]; }
};

/// Columns end to end: 24 bytes for each, and 4 for each member, or 8 once any has counts.
class Columns {
 public:
  /// Without counts the members may come in any order. None comes twice. An empty column is left
  /// out.
  void add(std::span<const int> members, double value, std::uint64_t id,
           std::span<const int> counts = {});

  /// Makes room for about as many as these.
  void reserve_like(const Columns& other);

  static auto fields(auto& self) {
    return std::tie(self.starts_, self.members_, self.counts_, self.values_, self.ids_);
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// Of all columns together.
  [[nodiscard]] std::size_t members() const { return members_.size(); }

  /// Valid until the next `add`.
  [[nodiscard]] Column operator[](std::size_t j) const {
    const std::size_t size = starts_[j + 1] - starts_[j];
    Column column{{members_.data() + starts_[j], size}, values_[j], ids_[j]};
    if (!counts_.empty()) column.counts = {counts_.data() + starts_[j], size};
    return column;
  }

  [[nodiscard]] auto all() const {
    return std::views::iota(std::size_t{0}, size()) |
           std::views::transform([this](std::size_t j) { return (*this)[j]; });
  }

 private:
  std::vector<std::size_t> starts_ = {0};
  std::vector<int> members_;
  std::vector<int> counts_;
  std::vector<double> values_;
  std::vector<std::uint64_t> ids_;
};

}  // namespace coalix::detail
