// Compiles the level-by-level DP for a layout.
#pragma once

#include <coalix/layouts/layout.hpp>
#include <coalix/layouts/level.hpp>
#include <coalix/layouts/runner.hpp>
#include <memory>

// The definitions differ by compiler, so one program can hold both only under different names.
#ifdef __CUDACC__
#include <coalix/layouts/level_kernel.cuh>
#define COALIX_DEVICES cpu_and_gpu
#else
#define COALIX_DEVICES cpu_only
#endif

namespace coalix {
namespace detail::inline COALIX_DEVICES {

template <Layout L, class Score>
struct TableEntry {
  const L& layout;
  const Score* table;

  COALIX_HOST_DEVICE Score operator()(std::uint32_t set) const { return table[layout.index(set)]; }
};

template <Layout L, class Score>
LevelCode<Score> level_code() {
  LevelCode<Score> code;
  code.best_splitting = [](const void* layout, const Score* table, const Share& share, Score best) {
    return best_splitting(share, TableEntry<L, Score>{*static_cast<const L*>(layout), table}, best);
  };
#ifdef __CUDACC__
  code.permute_on_gpu = permute_on_gpu<L, Score>;
  code.relax_on_gpu = relax_on_gpu<L, Score>;
#endif
  return code;
}

}  // namespace detail::inline COALIX_DEVICES

inline namespace COALIX_DEVICES {

/// In a file that nvcc compiles, the runner serves both devices. In any other, the CPU alone.
template <Layout L>
LayoutRunner make_runner() {
  detail::LayoutCode code{L::name, detail::kLoadOf<L>, sizeof(L)};
  code.make = [](int agents) -> std::shared_ptr<const void> {
    if constexpr (std::constructible_from<L, int>) {
      return std::make_shared<L>(agents);
    } else {
      static_cast<void>(agents);
      return std::make_shared<L>();
    }
  };
  code.index = [](const void* layout, std::uint32_t set) {
    return static_cast<const L*>(layout)->index(set);
  };
  code.integers = detail::level_code<L, std::int32_t>();
  code.doubles = detail::level_code<L, double>();
  return detail::runner_of(code);
}

}  // namespace COALIX_DEVICES
}  // namespace coalix

#undef COALIX_DEVICES
