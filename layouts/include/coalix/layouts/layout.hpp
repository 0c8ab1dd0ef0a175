// A layout decides where each coalition's entry lives in the DP's table, and how it is loaded.
#pragma once

#include <coalix/layouts/host_device.hpp>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace coalix {

/// How the GPU loads entries. Only `plain` means anything to a CPU.
enum class Load : std::uint8_t {
  plain,
  readonly,  ///< through the read-only cache
  texture,   ///< through a texture object
};

/// A layout has:
///   - a `static constexpr` `name`;
///   - a constructor from the number of agents n, up to 32, unless it needs none;
///   - `index`, marked COALIX_HOST_DEVICE, which maps the masks below 2^n onto 0 to 2^n − 1;
///   - if it likes, a `static constexpr Load load`.
/// It is copied to the GPU byte for byte, so any tables that it needs are arrays within it.
template <class L>
concept Layout =
    std::is_trivially_copyable_v<L> &&
    (std::constructible_from<L, int> ? !std::is_aggregate_v<L> : std::default_initializable<L>) &&
    requires(const L& layout, std::uint32_t coalition) {
      typename std::bool_constant<std::string_view(L::name).empty()>;
      { layout.index(coalition) } -> std::same_as<std::uint32_t>;
    };

namespace detail {

constexpr int kMaxLayoutAgents = 32;

template <Layout L>
constexpr Load kLoadOf = [] {
  if constexpr (requires { L::load; }) {
    return L::load;
  } else {
    return Load::plain;
  }
}();

}  // namespace detail
}  // namespace coalix
