#pragma once

#include <coalix/game.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/numbers.hpp"
#include "model/cube.hpp"
#include "model/rules.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace coalix::detail {

using GpuStream = CUstream_st*;

/// What algorithms see in place of a forbidden coalition's value.
constexpr double kForbidden = -kInfinity;

/// Sums of values up to this size cannot overflow.
constexpr double kLargestValue = 1e300;

/// Algorithms only maximise. Sources multiply each value by this, and results undo it.
enum class Sense : std::int8_t { maximize = 1, minimize = -1 };

COALIX_HOST_DEVICE constexpr double sign_of(Sense sense) { return static_cast<int>(sense); }

/// From a value to maximise back to the user's. Adding 0 turns −0 into 0.
inline double as_given(double value, Sense sense) { return sign_of(sense) * value + 0.0; }

/// Where a source can produce values without moving them between devices.
enum class Home : std::uint8_t { host, gpu, anywhere };

class PairWeights;
class WideList;

/// A game's values as algorithms see them: doubles to maximise, a cube at a time.
class Source {
 public:
  explicit Source(int agents) : agents_(agents) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] int agents() const { return agents_; }
  [[nodiscard]] virtual Home home() const { return Home::host; }

  /// Whether there are too many agents for masks, so that it cannot be read by the cube.
  [[nodiscard]] bool is_wide() const { return agents_ > kMaskBits; }

  /// Whether values should be asked for one by one, on one thread, and only if the rules allow it.
  [[nodiscard]] virtual bool is_costly() const { return false; }

  /// The GPU that holds the values, if one does.
  [[nodiscard]] virtual std::optional<int> gpu() const { return std::nullopt; }

  /// The cube's values in host memory: in place if they are stored that way, otherwise written to
  /// `scratch`, which has room for them. Many threads may read at once. Not for Home::gpu.
  virtual const double* read(Cube /*cube*/, Sense /*sense*/, double* /*scratch*/) const {
    throw std::logic_error("these values cannot be read on the host");
  }

  /// The same in GPU memory, valid once `stream` has caught up. Not for Home::host.
  virtual const double* read_on_gpu(Cube /*cube*/, Sense /*sense*/, double* /*scratch*/,
                                    GpuStream /*stream*/) const {
    throw std::logic_error("these values cannot be read on the GPU");
  }

  /// Writes the values of coalitions that lie anywhere. Otherwise like `read`.
  virtual void gather(std::span<const Mask> coalitions, Sense sense, double* out) const {
    for (const Mask coalition : coalitions) *out++ = value(coalition, sense);
  }

  /// The same with both arrays in GPU memory. Otherwise like `read_on_gpu`.
  virtual void gather_on_gpu(Runs /*coalitions*/, Sense /*sense*/, double* /*out*/,
                             GpuStream /*stream*/) const {
    throw std::logic_error("these values cannot be read on the GPU");
  }

  /// About how long one core takes to read a value in a run.
  [[nodiscard]] virtual double seconds_per_value() const { return 1e-9; }

  /// If reading can be slow without limit: the same values, with a call of `poll` before each read.
  [[nodiscard]] virtual std::unique_ptr<const Source> watched(
      const std::function<void()>& /*poll*/) const {
    return nullptr;
  }

  /// The rules that have been applied to the values.
  [[nodiscard]] virtual const Rules& rules() const { return kNoRules; }

  /// Coalitions in rising order, if there is a list of them and all others are forbidden.
  [[nodiscard]] virtual const std::vector<Mask>* listed() const { return nullptr; }

  /// The list that stands in for masks and cubes, if there are too many agents for those.
  [[nodiscard]] virtual const WideList* wide_list() const { return nullptr; }

  /// The weights that the values are sums of, if there are any.
  [[nodiscard]] virtual const PairWeights* pair_weights() const { return nullptr; }

  /// The most that any coalition is worth for each member, if that is known without reading.
  [[nodiscard]] virtual double most_per_member(Sense /*sense*/) const { return kInfinity; }

  /// A digest of the seeded formula that the values come of, if they do.
  [[nodiscard]] virtual std::optional<std::uint64_t> recipe() const { return std::nullopt; }

  /// The line of the user's file that gave this coalition its value.
  [[nodiscard]] virtual std::optional<std::size_t> line(Mask /*coalition*/, Sense /*sense*/) const {
    return std::nullopt;
  }

  /// One value, by way of `read`.
  [[nodiscard]] double value(Mask coalition, Sense sense) const {
    double scratch = 0;
    return *read({coalition, 0}, sense, &scratch);
  }

  /// The same by members, in rising order. That serves any width, but for a wide list.
  [[nodiscard]] virtual double value_of(std::span<const int> members, Sense sense) const {
    return value(mask_of(members), sense);
  }

 private:
  int agents_;
};

/// The way in and out of a Game, for the library's own code.
struct GameAccess {
  /// Without names, the agents are numbered.
  static Game make(std::shared_ptr<const Source> source, std::vector<std::string> names = {}) {
    return {std::move(source), std::move(names)};
  }

  static const Source& source(const Game& game) { return *game.source_; }
};

}  // namespace coalix::detail
