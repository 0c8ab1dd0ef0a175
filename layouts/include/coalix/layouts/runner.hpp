#pragma once

#include <coalix/layouts/layout.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace coalix {

class LayoutRunner;

namespace detail {

struct Share;
template <class Score>
struct GpuPermutation;
template <class Score>
struct GpuLevel;

/// One layout's compiled code for one type of score. The GPU's functions return a cudaError_t,
/// and are null unless nvcc compiled them.
template <class Score>
struct LevelCode {
  Score (*best_splitting)(const void* layout, const Score* table, const Share& share,
                          Score best) = nullptr;
  int (*permute_on_gpu)(const GpuPermutation<Score>& job) = nullptr;
  int (*relax_on_gpu)(const GpuLevel<Score>& job) = nullptr;
};

/// A layout with its type erased. `tiled` has a name alone, since it has kernels of its own.
struct LayoutCode {
  std::string_view name;
  Load load = Load::plain;
  std::size_t bytes = 0;
  std::shared_ptr<const void> (*make)(int agents) = nullptr;
  std::uint32_t (*index)(const void* layout, std::uint32_t coalition) = nullptr;
  LevelCode<std::int32_t> integers = {};
  LevelCode<double> doubles = {};

  [[nodiscard]] bool is_tiled() const { return make == nullptr; }
  [[nodiscard]] bool runs_on_cpu() const { return load == Load::plain; }
  [[nodiscard]] bool runs_on_gpu() const { return is_tiled() || integers.relax_on_gpu != nullptr; }

  template <class Score>
  [[nodiscard]] const LevelCode<Score>& of() const {
    if constexpr (std::is_same_v<Score, double>) {
      return doubles;
    } else {
      return integers;
    }
  }
};

inline LayoutRunner runner_of(const LayoutCode& code);
inline const LayoutCode& code_of(const LayoutRunner& runner);

}  // namespace detail

/// A layout, compiled, as Options and the benchmark take it. Get one from `builtin_layout`, or
/// from `make_runner` in <coalix/layouts/make_runner.hpp>. It is cheap to copy.
class LayoutRunner {
 public:
  [[nodiscard]] std::string_view name() const { return code_.name; }

 private:
  friend LayoutRunner detail::runner_of(const detail::LayoutCode& code);
  friend const detail::LayoutCode& detail::code_of(const LayoutRunner& runner);

  explicit LayoutRunner(const detail::LayoutCode& code) : code_(code) {}

  detail::LayoutCode code_;
};

inline LayoutRunner detail::runner_of(const LayoutCode& code) { return LayoutRunner(code); }
inline const detail::LayoutCode& detail::code_of(const LayoutRunner& runner) {
  return runner.code_;
}

}  // namespace coalix
