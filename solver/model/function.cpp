#include "model/function.hpp"

#include <bit>
#include <utility>

namespace coalix::detail {
namespace {

class FunctionSource final : public Source {
 public:
  FunctionSource(int agents, Game::Function function)
      : Source(agents), function_(std::move(function)) {}

  /// A guess, for a function of a few dozen instructions.
  [[nodiscard]] double seconds_per_value() const override { return 1e-8; }

  [[nodiscard]] std::unique_ptr<const Source> watched(
      const std::function<void()>& poll) const override {
    return std::make_unique<FunctionSource>(agents(),
                                            [this, poll](Mask first, std::span<double> values) {
                                              poll();
                                              function_(first, values);
                                            });
  }

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    const Blocks runs(cube, std::countr_one(cube.free));
    for (std::uint64_t i = 0; i < runs.count(); ++i) {
      function_(runs[i].fixed, {scratch + i * runs.block_size(), runs.block_size()});
    }
    if (sense == Sense::minimize) {
      for (double& value : std::span(scratch, cube.size())) value = -value;
    }
    return scratch;
  }

 private:
  Game::Function function_;
};

}  // namespace

std::shared_ptr<const Source> function_source(int agents, Game::Function function) {
  return std::make_shared<FunctionSource>(agents, std::move(function));
}

}  // namespace coalix::detail
