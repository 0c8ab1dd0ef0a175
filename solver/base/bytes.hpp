// Values as bytes, for checkpoints, for other ranks and for digests.
//
// Numbers and plain structs go as they lie in memory, so those must have no padding. A range has
// its length first. Any other struct lists its members in `static auto fields(auto& self)`.
#pragma once

#include <bit>
#include <boost/hash2/xxhash.hpp>
#include <coalix/error.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace coalix::detail {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

template <class T>
concept HasFields = requires(T& value) { T::fields(value); };

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept Tuple = requires { sizeof(std::tuple_size<T>); };

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !HasFields<T> && !Optional<T> &&
                !std::ranges::range<T> && !Tuple<T>;

template <class T>
concept PlainArray = std::ranges::contiguous_range<T> && Plain<std::ranges::range_value_t<T>>;

class Writer {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit Writer(Sink sink) : sink_(std::move(sink)) {}

  void operator()(const auto&... values) { (put(values), ...); }

  /// Without its length.
  template <Plain T>
  void array(const T* first, std::size_t count) {
    sink_({reinterpret_cast<const char*>(first), count * sizeof(T)});
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (HasFields<T>) {
      std::apply(*this, T::fields(value));
    } else if constexpr (Optional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (PlainArray<T>) {
      put(std::uint64_t{std::ranges::size(value)});
      array(std::ranges::data(value), std::ranges::size(value));
    } else if constexpr (std::ranges::range<T>) {
      put(std::uint64_t{std::ranges::size(value)});
      for (const auto& item : value) put(item);
    } else if constexpr (Tuple<T>) {
      std::apply(*this, value);
    } else {
      array(&value, 1);
    }
  }

  Sink sink_;
};

/// Takes back what a Writer gave. Throws Error if there is less.
class Reader {
 public:
  /// Yields the bytes in blocks, each valid until the next.
  using Blocks = std::function<std::string_view()>;

  Reader(std::uint64_t size, Blocks next) : left_(size), next_(std::move(next)) {}
  explicit Reader(std::string_view bytes) : left_(bytes.size()), block_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

  template <Plain T>
  void array(T* first, std::size_t count) {
    require(count <= left_ / sizeof(T));
    left_ -= count * sizeof(T);
    for (std::span rest(reinterpret_cast<char*>(first), count * sizeof(T)); !rest.empty();) {
      if (block_.empty()) block_ = next_();
      const std::size_t copied = block_.copy(rest.data(), rest.size());
      block_.remove_prefix(copied);
      rest = rest.subspan(copied);
    }
  }

  static void require(bool fits) {
    if (!fits) throw Error("the saved state does not fit this work");
  }

 private:
  template <class T>
  void get(T& value) {
    const auto get_all = [&](auto&... members) { (get(members), ...); };
    if constexpr (HasFields<T>) {
      std::apply(get_all, T::fields(value));
    } else if constexpr (Optional<T>) {
      value.reset();
      if (take<bool>()) get(value.emplace());
    } else if constexpr (requires { typename T::mapped_type; }) {
      const auto items =
          take<std::vector<std::pair<typename T::key_type, typename T::mapped_type>>>();
      value = T(items.begin(), items.end());
    } else if constexpr (std::ranges::range<T>) {
      get_range(value);
    } else if constexpr (Tuple<T>) {
      std::apply(get_all, value);
    } else {
      array(&value, 1);
    }
  }

  template <class T>
  void get_range(T& range) {
    const auto count = take<std::uint64_t>();
    require(count <= left_);
    if constexpr (requires { range.resize(count); }) range.resize(count);
    require(count == range.size());
    if constexpr (PlainArray<T>) {
      array(range.data(), count);
    } else {
      for (auto& item : range) get(item);
    }
  }

  std::uint64_t left_;
  std::string_view block_;
  Blocks next_;
};

using Write = std::function<void(Writer&)>;

inline std::string bytes_by(const Write& write) {
  std::string bytes;
  Writer writer([&bytes](std::string_view more) { bytes += more; });
  write(writer);
  return bytes;
}

/// XXH64.
using Hash = boost::hash2::xxhash_64;
using Digest = std::uint64_t;

inline Digest digest_by(const Write& write) {
  Hash hash;
  Writer writer([&hash](std::string_view more) { hash.update(more.data(), more.size()); });
  write(writer);
  return hash.result();
}

Digest digest_of(const auto&... values) {
  return digest_by([&](Writer& writer) { writer(values...); });
}

}  // namespace coalix::detail
