#pragma once

#include <coalix/api.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace coalix {

/// What a table may hold: float, double, or signed integers of 32 or 64 bits.
template <class T>
concept Number = std::same_as<T, float> || std::same_as<T, double> ||
                 (std::signed_integral<T> && (sizeof(T) == 4 || sizeof(T) == 8));

namespace detail {

class Source;
struct GameAccess;

enum class NumberKind : std::uint8_t { floating, signed_integer, unsigned_integer };

struct NumberType {
  NumberKind kind = NumberKind::floating;
  std::size_t bytes = sizeof(double);
};

template <Number T>
constexpr NumberType kNumberType{
    std::floating_point<T> ? NumberKind::floating : NumberKind::signed_integer, sizeof(T)};

}  // namespace detail

struct Coalition {
  /// Agent indices, in increasing order.
  std::vector<int> members;
  double value = 0;
  /// The line that gave the value, for a game that was read from a list.
  std::optional<std::size_t> line = {};
};

/// A value for each coalition of some agents. Games are immutable and cheap to copy.
///
/// A table holds 2^n values, indexed by the bitmask of the coalition: {0, 2, 3, 4} says that
/// v({0}) = 2, v({1}) = 3 and v({0, 1}) = 4. The first value, the empty coalition's, is ignored.
/// Minus infinity (plus infinity when minimising) forbids a coalition.
/// A table is never copied or written to. If its length is no power of two, InputError is thrown.
class COALIX_API Game {
 public:
  /// A table in host memory. An lvalue or a span is viewed, and must outlive the game.
  /// An rvalue container is moved into the game.
  template <std::ranges::contiguous_range Table>
    requires Number<std::ranges::range_value_t<Table>>
  static Game from_table(Table&& table) {
    constexpr auto type = detail::kNumberType<std::ranges::range_value_t<Table>>;
    if constexpr (std::ranges::borrowed_range<Table>) {
      return on_host(std::ranges::data(table), std::ranges::size(table), type, nullptr);
    } else {
      const auto owned = std::make_shared<std::remove_cvref_t<Table>>(std::forward<Table>(table));
      return on_host(std::ranges::data(*owned), std::ranges::size(*owned), type, owned);
    }
  }

  static Game from_table(std::initializer_list<double> table) {
    return from_table(std::vector<double>(table));
  }

  /// A table in the memory of CUDA device number `device`, which must outlive the game.
  /// Waits for the work that has been queued on `stream`, a cudaStream_t.
  template <Number T>
  static Game from_device(const T* table, std::size_t count, int device = 0,
                          void* stream = nullptr) {
    return on_gpu(table, count, detail::kNumberType<T>, device, stream);
  }

  /// Writes the values of the coalitions with the masks first, first + 1 and so on.
  using Function = std::function<void(std::uint64_t first, std::span<double> values)>;

  /// A game of up to 62 agents that is never stored. The function is called on many threads at
  /// once, and more than once for a coalition, to which it must always give the same value.
  /// What it throws passes through `solve`.
  static Game from_function(int agents, Function function);

  /// Gives the value of the coalition with these members, who are in increasing order.
  using Callable = std::function<double(std::span<const int> members)>;

  /// A game of any number of agents whose values are costly to find. A solve calls the function on
  /// its own thread, only for coalitions that the rules allow, and once at most for each. What it
  /// throws passes through `solve`.
  static Game from_callable(int agents, Callable function);

  /// A game of up to 5,000 agents in which a coalition is worth the weights of the pairs within it.
  /// `weights` is a symmetric matrix, row by row, and is copied. Each pair counts once, and the
  /// diagonal holds what each agent adds to any coalition. Throws InputError for any other shape.
  static Game from_pair_weights(std::span<const double> weights);

  /// A game of any number of agents that allows only these coalitions, which are copied. Members
  /// may come in any order. Of several entries for one coalition the best counts, and one without
  /// a line gets its place in the list, from 1. Throws InputError for a member who is not one of
  /// the agents, or is named twice.
  static Game from_list(int agents, const std::vector<Coalition>& coalitions);

  [[nodiscard]] int agents() const { return static_cast<int>(names_.size()); }

  /// One name for each agent. Those of a table are "0", "1" and so on.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  friend struct detail::GameAccess;

  Game(std::shared_ptr<const detail::Source> source, std::vector<std::string> names);

  static Game on_host(const void* table, std::size_t count, detail::NumberType type,
                      std::shared_ptr<const void> owner);
  static Game on_gpu(const void* table, std::size_t count, detail::NumberType type, int device,
                     void* stream);

  std::shared_ptr<const detail::Source> source_;
  std::vector<std::string> names_;
};

}  // namespace coalix
