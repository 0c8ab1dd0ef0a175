// All that the algorithms ask of a device. cpu/ and cuda/ implement it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "device/dp_job.hpp"
#include "device/pricing.hpp"
#include "device/scoring.hpp"
#include "device/tiling.hpp"
#include "device/value_summary.hpp"
#include "model/cube.hpp"

namespace coalix::detail {

/// The options of the highest agent in a set, as the DP's table rates them.
template <class Score>
struct Choices {
  Cube coalitions;     ///< at most a chunk of that agent's coalitions
  Mask agents;         ///< the set
  const Score* table;  ///< the best score of each set without that agent

  /// A coalition's own score plus the best for those whom it leaves.
  [[nodiscard]] COALIX_HOST_DEVICE Argmax<Score> rate(Mask coalition, Score own) const {
    return {add_scores(own, table[agents ^ coalition]), coalition};
  }
};

/// Ways to split a set in two, each part with a table of its own.
template <class Score>
struct Splittings {
  Cube parts;  ///< some of the first parts
  Mask set = 0;
  const Score* first = nullptr;
  const Score* second = nullptr;

  [[nodiscard]] COALIX_HOST_DEVICE Argmax<Score> rate(Mask part) const {
    return {add_scores(first[part], second[set ^ part]), part};
  }
};

/// A set's score if `agent` may also be left out of it, for a score of `alone`.
template <class Score>
COALIX_HOST_DEVICE Score with_left_out(const Score* scores, Mask set, int agent, Score alone) {
  const Score without = add_scores(scores[set & ~bit(agent)], alone);
  return contains(set, agent) && without > scores[set] ? without : scores[set];
}

/// The best `count` choices of those that beat a bar, in any order.
template <class Score>
struct TopChoices {
  std::size_t count = 0;
  Argmax<Score> bar{kWorstScore<Score>, 0};
  std::vector<Argmax<Score>> peaks = {};

  /// It may hold twice as many until it is trimmed.
  void add(const Argmax<Score>& peak) {
    if (!peak.beats(bar)) return;
    peaks.push_back(peak);
    if (peaks.size() > 2 * count) trim();
  }

  void trim() {
    if (peaks.size() <= count) return;
    std::ranges::nth_element(peaks, peaks.begin() + static_cast<std::ptrdiff_t>(count),
                             &Argmax<Score>::beats);
    bar = peaks[count];
    peaks.resize(count);
  }

  void merge(const TopChoices& other) {
    for (const Argmax<Score>& peak : other.peaks) add(peak);
    trim();
  }
};

/// A stripe of a table is a whole number of tiles on every device.
constexpr int kStripeBits = 14;

/// The kernels of the DP for one game and one scoring. Pointers are into the device's memory.
template <class Score>
class DpKernels {
 public:
  DpKernels() = default;
  DpKernels(const DpKernels&) = delete;
  DpKernels& operator=(const DpKernels&) = delete;
  virtual ~DpKernels() = default;

  /// Not initialised. Throws std::bad_alloc.
  virtual Buffer<Score> allocate(std::uint64_t count) = 0;

  virtual void fill(Score* out, std::uint64_t count, Score score) = 0;

  /// Copies scores to the host or from it, into room that is there.
  virtual void copy(const Score* from, std::uint64_t count, Score* to) = 0;

  /// Copies scores to the host.
  std::vector<Score> fetch(const Score* scores, std::uint64_t count) {
    std::vector<Score> on_host(count);
    copy(scores, count, on_host.data());
    return on_host;
  }

  /// Main memory that suits such copies.
  virtual Buffer<Score> allocate_staging(std::uint64_t count) = 0;

  /// Writes the scores of at most a chunk of coalitions.
  virtual void score(Cube coalitions, Score* out) = 0;

  /// out[S] = max(out[S], a[T] + b[S − T]) for all T ⊆ S, and each S of some whole stripes, or
  /// among some first agents. Each array starts a multiple of its length into a buffer, and `out`
  /// overlaps no other.
  virtual void convolve(const Score* a, const Score* b, Score* out, Stretch sets,
                        Context& context) = 0;

  /// Raises each entry of a table in natural order to the best sum over its set's partitions, level
  /// by level in a copy that has the job's layout. Returns the seconds that the levels took.
  /// Layouts have no code for 16-bit scores.
  virtual double split_by_levels(Score* table, const DpJob& job, Context& context) = 0;

  /// The best choice. Its score is at most kWorstScore if none is allowed.
  virtual Argmax<Score> best_choice(const Choices<Score>& choices) = 0;

  /// Fills an empty top.
  virtual TopChoices<Score> best_choices(const Choices<Score>& choices, TopChoices<Score> top) = 0;

  /// The same for splittings.
  virtual TopChoices<Score> best_splittings(const Splittings<Score>& splittings,
                                            TopChoices<Score> top) = 0;

  /// Writes `with_left_out` for each set of the first `agents`. The tables may be the same.
  virtual void leave_out(const Score* scores, Score* out, int agents, int agent, Score alone) = 0;
};

/// What things cost on a device, in add+max steps. Decisions rest on these and not on the clock,
/// so that a run repeats.
struct Costs {
  int chunk_bits;    ///< a kernel reads up to 2^chunk_bits values, a chunk, in one call
  double per_value;  ///< reading and rating one coalition
  double per_call;   ///< starting a kernel and waiting for it
  /// Whether a step in 16 bits takes about half as long as one in 32. Otherwise it takes longer.
  bool has_short_steps = true;
  /// Whether its memory is main memory.
  bool is_host = true;

  [[nodiscard]] double of(Cube cube) const {
    return per_call + per_value * static_cast<double>(cube.size());
  }
};

/// One game on one device.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual Costs costs() const = 0;

  /// "main memory", or the GPU's name.
  [[nodiscard]] virtual std::string memory_name() const = 0;
  [[nodiscard]] virtual double free_bytes() const = 0;

  /// What tells its GPU from those of other ranks.
  [[nodiscard]] virtual std::optional<std::uint64_t> gpu_id() const { return std::nullopt; }

  /// Why some rank has no room for so many bytes, or nothing. `size` is such as " for 30 agents".
  [[nodiscard]] std::optional<std::string> shortage(double bytes, Ranks& ranks,
                                                    std::string_view purpose,
                                                    std::string_view size = {}) const;

  /// Whether a DP with so many scores should start in 16 bits: if only those fit, or if they are
  /// faster and `may_settle()` it.
  [[nodiscard]] bool starts_short(double scores, Ranks& ranks,
                                  const std::function<bool()>& may_settle) const {
    return shortage(scores * sizeof(std::int32_t), ranks, "") ||
           (costs().has_short_steps && may_settle());
  }

  /// The most entries that a table can have if it is to be loaded this way.
  [[nodiscard]] virtual std::uint64_t most_entries(Load /*load*/) const { return bit(kMaxAgents); }

  /// The time spent so far on sending values from the host.
  [[nodiscard]] virtual double upload_seconds() const { return 0; }

  virtual double value(Mask coalition) = 0;

  /// Summarises at most a chunk of coalitions.
  virtual ValueSummary summarise(Cube coalitions, const Prices& prices) = 0;

  virtual std::vector<double> gather(std::span<const Mask> coalitions) = 0;

  /// A pass over the allowed coalitions of the request's slices, each a step of the context's.
  /// Throws InvalidValue.
  virtual Shortlist price_columns(const PricingRequest& request, Context& context) = 0;

  /// The kernels must not outlive the backend.
  virtual std::unique_ptr<DpKernels<std::int16_t>> dp_kernels(const Quantiser<std::int16_t>&) = 0;
  virtual std::unique_ptr<DpKernels<std::int32_t>> dp_kernels(const Quantiser<std::int32_t>&) = 0;
  virtual std::unique_ptr<DpKernels<double>> dp_kernels(const Verbatim&) = 0;
};

}  // namespace coalix::detail
