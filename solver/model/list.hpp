#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/source.hpp"

namespace coalix::detail {

/// What a coalition that a list leaves out is worth.
enum class Missing : std::uint8_t { forbid, zero };

struct Listing {
  Mask coalition = 0;
  double value = 0;
  std::size_t line = 0;
};

/// Listed coalitions. It takes memory for those alone.
/// Of several listings of one coalition the best counts, and of equal ones the first.
class ListSource final : public Source {
 public:
  ListSource(int agents, std::vector<Listing> listings, Missing missing);

  const double* read(Cube cube, Sense sense, double* scratch) const override;
  void gather(std::span<const Mask> coalitions, Sense sense, double* out) const override;
  [[nodiscard]] const std::vector<Mask>* listed() const override;
  [[nodiscard]] double seconds_per_value() const override { return 4e-9; }
  [[nodiscard]] std::optional<std::size_t> line(Mask coalition, Sense sense) const override;

  /// Ordered by coalition, then by line.
  [[nodiscard]] std::span<const Listing> listings() const { return listings_; }

 private:
  /// Drops the coalition and all before it from `rest`.
  double take_value(std::span<const Listing>& rest, Mask coalition, Sense sense) const;

  std::vector<Listing> listings_;
  std::vector<Mask> coalitions_;
  Missing missing_;
};

}  // namespace coalix::detail
