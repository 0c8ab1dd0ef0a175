#include "device/ruled.hpp"

#include <algorithm>

#include "device/cuda/gpu.hpp"

namespace coalix::detail {
namespace {

class RuledSource final : public Source {
 public:
  RuledSource(const Source& source, const Rules& rules)
      : Source(source.agents()), source_(source), rules_(rules) {}

  [[nodiscard]] Home home() const override { return source_.home(); }
  [[nodiscard]] std::optional<int> gpu() const override { return source_.gpu(); }
  [[nodiscard]] const Rules& rules() const override { return rules_; }
  [[nodiscard]] const PairWeights* pair_weights() const override { return source_.pair_weights(); }
  [[nodiscard]] const std::vector<Mask>* listed() const override { return source_.listed(); }
  [[nodiscard]] double seconds_per_value() const override { return source_.seconds_per_value(); }

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    if (size_of(cube.fixed) > rules_.max_size) {
      std::fill_n(scratch, cube.size(), kForbidden);
      return scratch;
    }
    const double* values = source_.read(cube, sense, scratch);
    for_each_coalition(cube, [&](std::uint64_t i, Mask coalition) {
      scratch[i] = rules_.allow(coalition) ? values[i] : kForbidden;
    });
    return scratch;
  }

  const double* read_on_gpu(Cube cube, Sense sense, double* scratch,
                            GpuStream stream) const override {
    enforce_on_gpu(rules_, cube, source_.read_on_gpu(cube, sense, scratch, stream), scratch,
                   stream);
    return scratch;
  }

  void gather(std::span<const Mask> coalitions, Sense sense, double* out) const override {
    source_.gather(coalitions, sense, out);
    for (std::size_t i = 0; i < coalitions.size(); ++i) {
      if (!rules_.allow(coalitions[i])) out[i] = kForbidden;
    }
  }

  void gather_on_gpu(Runs coalitions, Sense sense, double* out, GpuStream stream) const override {
    source_.gather_on_gpu(coalitions, sense, out, stream);
    enforce_on_gpu(rules_, coalitions, out, out, stream);
  }

 private:
  const Source& source_;
  Rules rules_;
};

}  // namespace

std::unique_ptr<const Source> under_rules(const Source& source, const Rules& rules) {
  return std::make_unique<RuledSource>(source, rules);
}

}  // namespace coalix::detail
