// The solver reads a thousand values at a time, and reads them several times. A call into Python
// pays only for far more, so this asks for whole chunks, and keeps the latest for one solve.
#include "function.hpp"

#include <algorithm>
#include <atomic>
#include <coalix/game.hpp>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "arrays.hpp"
#include "model/callable.hpp"

namespace coalix::python {
namespace {

using namespace detail;

constexpr int kChunkBits = 16;

/// Up to 128 MiB of values are kept, which is all those of this many agents.
constexpr int kKeptBits = 24;

using MaskFunction = std::function<void(std::span<const Mask>, double*)>;

/// The function lets go of the GIL and takes it again as it runs.
nb::object call_with(nb::handle function, nb::handle argument) {
  nb::object result =
      nb::steal(take_gil(PyObject_CallFunctionObjArgs, function.ptr(), argument.ptr(), nullptr));
  if (!result.is_valid()) throw nb::python_error();
  return result;
}

class VectorisedSource final : public Source {
 public:
  /// Without a `poll` it keeps nothing, so the function may change from one solve to the next.
  VectorisedSource(int agents, MaskFunction evaluate, Poll poll = {})
      : Source(agents),
        evaluate_(std::move(evaluate)),
        poll_(std::move(poll)),
        inner_(first_agents(std::min(agents, kChunkBits))),
        chunks_(poll_ ? bit(std::clamp(agents, kChunkBits, kKeptBits) - kChunkBits) : 0) {}

  /// A guess, for a few operations of NumPy.
  [[nodiscard]] double seconds_per_value() const override { return keeps_all() ? 2e-9 : 2e-8; }

  [[nodiscard]] std::unique_ptr<const Source> watched(const Poll& poll) const override {
    return std::make_unique<VectorisedSource>(agents(), evaluate_, poll);
  }

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    if (keeps_all() || (!chunks_.empty() && cube.is_run() && cube.size() > 1)) {
      const Blocks parts(cube, size_of(cube.free & inner_));
      for (std::uint64_t i = 0; i < parts.count(); ++i) {
        read_kept(parts[i], sense, scratch + i * parts.block_size());
      }
    } else {
      gather(masks_of(cube), sense, scratch);
    }
    return scratch;
  }

  void gather(std::span<const Mask> coalitions, Sense sense, double* out) const override {
    if (coalitions.empty() || keeps_all()) {
      for (const Mask coalition : coalitions) read_kept({coalition, 0}, sense, out++);
    } else {
      evaluate(coalitions, out);
      for (double& value : std::span(out, coalitions.size())) value *= sign_of(sense);
    }
  }

 private:
  struct Chunk {
    std::mutex mutex;
    std::optional<Mask> first;
    std::vector<double> values;
  };

  static std::vector<Mask> masks_of(Cube cube) {
    std::vector<Mask> masks(cube.size());
    for_each_coalition(cube, [&](std::uint64_t i, Mask coalition) { masks[i] = coalition; });
    return masks;
  }

  [[nodiscard]] bool keeps_all() const { return !chunks_.empty() && agents() <= kKeptBits; }

  /// Once one thread has failed or been stopped, no other goes on calling the function.
  void evaluate(std::span<const Mask> coalitions, double* out) const {
    if (!poll_) {
      evaluate_(coalitions, out);
      return;
    }
    if (has_failed_) std::rethrow_exception(failure_);
    try {
      poll_();
      if (!coalitions.empty()) evaluate_(coalitions, out);
    } catch (...) {
      std::call_once(first_failure_, [this] { failure_ = std::current_exception(); });
      has_failed_ = true;
      throw;
    }
  }

  /// For a cube within one chunk. No thread holds the GIL while it waits for a chunk's mutex.
  void read_kept(Cube cube, Sense sense, double* out) const {
    const Mask first = cube.fixed & ~inner_;
    Chunk& chunk = chunks_[(first >> kChunkBits) % chunks_.size()];
    std::unique_lock lock(chunk.mutex, std::try_to_lock);
    if (!lock) {
      evaluate({}, nullptr);  // or a thread that always comes second would never hear of a stop
      lock.lock();
    }
    if (chunk.first != first) {
      chunk.first.reset();
      chunk.values.resize(inner_ + 1);
      evaluate(masks_of({first, inner_}), chunk.values.data());
      chunk.first = first;
    }
    for_each_coalition(cube, [&](std::uint64_t i, Mask coalition) {
      out[i] = sign_of(sense) * chunk.values[coalition & inner_];
    });
  }

  MaskFunction evaluate_;
  Poll poll_;
  /// The agents who vary within a chunk.
  Mask inner_;
  mutable std::vector<Chunk> chunks_;
  mutable std::once_flag first_failure_;
  mutable std::exception_ptr failure_;
  mutable std::atomic<bool> has_failed_ = false;
};

}  // namespace

std::shared_ptr<const Source> vectorised_source(int agents, nb::callable function) {
  Game::from_function(agents, [](Mask, std::span<double>) {});  // which checks the number
  auto evaluate = [function = std::move(function)](std::span<const Mask> coalitions, double* out) {
    const WithGil held;
    const nb::bytearray masks(coalitions.data(), coalitions.size_bytes());
    const nb::object values = call_with(function, masks);
    std::copy_n(nb::cast<HostVector<double>>(values).data(), coalitions.size(), out);
  };
  return std::make_shared<VectorisedSource>(agents, std::move(evaluate));
}

std::shared_ptr<const Source> costly_source(int agents, nb::callable function) {
  return callable_source(agents, [function = std::move(function)](std::span<const int> members) {
    return KeptInterrupt::as_stop([&] {
      const WithGil held;
      nb::list listed;
      for (const int agent : members) listed.append(agent);
      return nb::cast<double>(call_with(function, listed));
    });
  });
}

}  // namespace coalix::python
