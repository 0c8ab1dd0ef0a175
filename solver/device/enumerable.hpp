#pragma once

#include <algorithm>
#include <coalix/layouts/rank.hpp>
#include <cstdint>
#include <optional>

#include "model/source.hpp"

namespace coalix::detail {

/// Numbers the coalitions of 1 to `max_size` agents, by size and then by mask.
class SmallCoalitions {
 public:
  SmallCoalitions(int agents, int max_size) : agents_(agents), max_size_(max_size) {}

  [[nodiscard]] std::uint64_t count() const {
    std::uint64_t count = 0;
    for (int size = 1; size <= max_size_; ++size) count += binomial(agents_, size);
    return count;
  }

  /// Writes `count` of them, from number `first` on.
  COALIX_HOST_DEVICE void list(std::uint64_t first, std::uint64_t count, Mask* out) const {
    int size = 1;
    for (; first >= binomial(agents_, size); ++size) first -= binomial(agents_, size);
    Mask coalition = unrank(first, size, agents_);
    for (std::uint64_t i = 0; i < count; ++i) {
      out[i] = coalition;
      coalition = next_of_size(coalition);
      if (coalition > first_agents(agents_)) coalition = first_agents(++size);
    }
  }

 private:
  int agents_;
  int max_size_;
};

/// All the coalitions that a game can allow, where they are few enough to visit one by one.
class Enumerable {
 public:
  /// Empty if it is faster to read every value.
  static std::optional<Enumerable> of(const Source& source) {
    const int agents = source.agents();
    const Enumerable enumerable(source.listed(),
                                {agents, std::min(agents, source.rules().max_size)});
    const bool few = source.listed() != nullptr || agents < kLeastAgentsForRuns ||
                     enumerable.count() <= bit(agents) / kRunAdvantage;
    return few ? std::optional(enumerable) : std::nullopt;
  }

  [[nodiscard]] std::uint64_t count() const {
    return listed_ != nullptr ? listed_->size() : small_.count();
  }

  void list(std::uint64_t first, std::uint64_t count, Mask* out) const {
    if (listed_ == nullptr) {
      small_.list(first, count, out);
      return;
    }
    std::copy_n(listed_->data() + first, count, out);
  }

  /// The same, if a GPU can list them by itself.
  [[nodiscard]] const SmallCoalitions* small() const {
    return listed_ == nullptr ? &small_ : nullptr;
  }

 private:
  /// A value in a run costs about this many times less than one by itself.
  static constexpr int kRunAdvantage = 8;
  static constexpr int kLeastAgentsForRuns = 10;

  Enumerable(const std::vector<Mask>* listed, SmallCoalitions small)
      : listed_(listed), small_(small) {}

  const std::vector<Mask>* listed_;
  SmallCoalitions small_;
};

/// The number of values that one pass reads.
inline std::uint64_t pass_length(const Source& source) {
  const std::optional<Enumerable> enumerable = Enumerable::of(source);
  return enumerable ? enumerable->count() : bit(source.agents());
}

}  // namespace coalix::detail
