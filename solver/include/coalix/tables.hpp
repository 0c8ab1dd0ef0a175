#pragma once

#include <coalix/api.hpp>
#include <coalix/game.hpp>
#include <cstddef>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>

namespace coalix {

namespace detail {

struct TableStack;

}  // namespace detail

/// Tables of 2^bits values each, end to end: the games of a batch, or the bidders of an auction.
/// Each is indexed by bitmask, as a Game's is. They are never copied or written to.
/// If the values do not fill a whole number of tables, InputError is thrown.
class COALIX_API Tables {
 public:
  /// In host memory. An lvalue or a span is viewed, and must outlive all that is made of it.
  /// An rvalue container is moved in.
  template <std::ranges::contiguous_range Values>
    requires Number<std::ranges::range_value_t<Values>>
  static Tables from_host(Values&& values, int bits) {
    constexpr auto type = detail::kNumberType<std::ranges::range_value_t<Values>>;
    if constexpr (std::ranges::borrowed_range<Values>) {
      return on_host(std::ranges::data(values), std::ranges::size(values), type, bits, nullptr);
    } else {
      const auto own = std::make_shared<std::remove_cvref_t<Values>>(std::forward<Values>(values));
      return on_host(std::ranges::data(*own), std::ranges::size(*own), type, bits, own);
    }
  }

  /// `count` values in the memory of CUDA device number `device`, which must outlive all that is
  /// made of them. Waits for the work that has been queued on `stream`, a cudaStream_t.
  template <Number T>
  static Tables from_device(const T* values, std::size_t count, int bits, int device = 0,
                            void* stream = nullptr) {
    return on_gpu(values, count, detail::kNumberType<T>, bits, device, stream);
  }

  /// The number of tables.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] int bits() const;

 private:
  friend struct detail::TableStack;

  explicit Tables(std::shared_ptr<const detail::TableStack> stack) : stack_(std::move(stack)) {}

  static Tables on_host(const void* values, std::size_t count, detail::NumberType type, int bits,
                        std::shared_ptr<const void> owner);
  static Tables on_gpu(const void* values, std::size_t count, detail::NumberType type, int bits,
                       int device, void* stream);

  std::shared_ptr<const detail::TableStack> stack_;
};

}  // namespace coalix
