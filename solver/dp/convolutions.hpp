// The DP's convolutions, as ranks share them and checkpoints keep them.
//
// Outputs are finished in the order of their masks. So what is done is a prefix of the table,
// whatever the device and the number of ranks. In a round each rank takes some consecutive stripes,
// and then gets those of the others: 2^k scores for 3^k steps.
#pragma once

#include <boost/scope/scope_fail.hpp>
#include <deque>
#include <functional>
#include <string>

#include "base/shared_work.hpp"
#include "device/backend.hpp"
#include "dp/stripes.hpp"

namespace coalix::detail {

/// For messages about memory.
constexpr std::string_view kDpPurpose = "the dynamic program";

template <class Score>
class Convolutions {
 public:
  /// The name says all that the inputs depend on. The kernels must outlive it.
  Convolutions(DpKernels<Score>& kernels, Costs costs, std::string name, Context& context)
      : kernels_(kernels), costs_(costs), name_(std::move(name)), context_(context) {
    context.ranks().agree(digest_of(name_));
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether an earlier call had come to this one.
  [[nodiscard]] bool was_begun(int number) const {
    return context_.checkpoint.has(name_of(number));
  }

  /// DpKernels::convolve for all sets of so many agents. `number` tells it from the others, and
  /// `fill_inputs` is called if any work is left. Unless it throws, `out` must stay as it is left
  /// for as long as this lives and the context is polled.
  void run(
      int number, const Score* a, const Score* b, Score* out, int agents,
      const std::function<void()>& fill_inputs = [] {}) {
    if (agents < kStripeBits) {
      fill_inputs();
      kernels_.convolve(a, b, out, {0, bit(agents)}, context_);
      return;
    }
    const std::string name = name_of(number);
    const std::uint64_t stripes = bit(agents - kStripeBits);
    context_.poll_gap();
    Output& output = outputs_.emplace_back(restore(name, out, stripes));
    const boost::scope::scope_fail drop([this] { outputs_.pop_back(); });
    output.entry.emplace(context_.checkpoint, name,
                         [this, out, &output](Writer& writer) { write(out, output.done, writer); });
    context_.skip(steps_of({0, output.done}));
    if (output.done < stripes) fill_inputs();

    const bool is_long = steps_of({0, stripes}) > kCallsPerExchange * costs_.per_call;
    Ranks& ranks = is_long ? context_.ranks() : Ranks::alone();
    while (output.done < stripes) {
      const std::uint64_t timely = stripes_within({output.done, stripes}, pace_.begin_round());
      const std::uint64_t end = std::min(stripes, std::max(timely, output.done + ranks.size()));
      const double others = finish({output.done, end}, a, b, out, ranks);
      output.done = end;
      context_.advance(others);
    }
  }

 private:
  /// Each rank does a shorter convolution whole, since an exchange would take longer.
  static constexpr double kCallsPerExchange = 1000;

  static constexpr std::uint64_t kStaged = (1 << 24) / sizeof(Score);

  struct Output {
    explicit Output(std::uint64_t stripes) : done(stripes) {}

    std::uint64_t done;
    std::optional<LiveEntry> entry;
  };

  [[nodiscard]] std::string name_of(int number) const {
    return fmt::format("{}/{}", name_, number);
  }

  static double steps_of(Stretch stripes) {
    return static_cast<double>(pairs_before(stripes.end) - pairs_before(stripes.begin)) *
           static_cast<double>(splitting_count(kStripeBits));
  }

  /// Returns the steps that other ranks have taken.
  double finish(Stretch round, const Score* a, const Score* b, Score* out, Ranks& ranks) {
    std::vector<std::uint64_t> cuts = even_cuts(round, ranks.size());
    const double others = steps_of(round) - steps_of({cuts[ranks.rank()], cuts[ranks.rank() + 1]});
    for (std::uint64_t& cut : cuts) cut <<= kStripeBits;
    const Stretch own{cuts[ranks.rank()], cuts[ranks.rank() + 1]};
    if (own.begin < own.end) kernels_.convolve(a, b, out, own, context_);
    pace_.end_round(work_of(round));
    exchange(out, cuts, ranks);
    return others;
  }

  /// Rank r has written the scores from cuts[r] to cuts[r + 1], and gets the others.
  void exchange(Score* scores, const std::vector<std::uint64_t>& cuts, Ranks& ranks) {
    if (costs_.is_host || ranks.size() == 1) {
      ranks.exchange_items(scores, cuts);
      return;
    }
    const std::uint64_t window = kStaged / ranks.size();
    for (std::uint64_t offset = 0;; offset += window) {
      std::vector<std::uint64_t> staged{0};
      for (int r = 0; r < ranks.size(); ++r) {
        const std::uint64_t left = std::max(cuts[r + 1] - cuts[r], offset) - offset;
        staged.push_back(staged.back() + std::min(left, window));
      }
      if (staged.back() == 0) return;
      const auto count = [&](int r) { return staged[r + 1] - staged[r]; };
      const int own = ranks.rank();
      if (count(own) > 0) {
        kernels_.copy(scores + cuts[own] + offset, count(own), staging() + staged[own]);
      }
      ranks.exchange_items(staging(), staged);
      for (int r = 0; r < ranks.size(); ++r) {
        if (r != own && count(r) > 0) {
          kernels_.copy(staging() + staged[r], count(r), scores + cuts[r] + offset);
        }
      }
    }
  }

  Score* staging() {
    if (!staging_) staging_ = kernels_.allocate_staging(kStaged);
    return staging_.get();
  }

  void write(const Score* out, std::uint64_t stripes, Writer& writer) {
    writer(stripes);
    for (std::uint64_t first = 0; first < stripes << kStripeBits; first += kStaged) {
      const std::uint64_t count = std::min(kStaged, (stripes << kStripeBits) - first);
      kernels_.copy(out + first, count, staging());
      writer.array(staging(), count);
    }
  }

  /// Returns how many stripes were saved.
  std::uint64_t restore(const std::string& name, Score* out, std::uint64_t most) {
    std::optional<Reader> saved = context_.checkpoint.recall(name);
    if (!saved) return 0;
    const auto stripes = saved->take<std::uint64_t>();
    Reader::require(stripes <= most);
    // A save at a poll finds the entry still there, and may use the staging.
    for (std::uint64_t first = 0; first < stripes << kStripeBits; first += kStaged) {
      const std::uint64_t count = std::min(kStaged, (stripes << kStripeBits) - first);
      saved->array(staging(), count);
      kernels_.copy(staging(), count, out + first);
      context_.poll();
    }
    return stripes;
  }

  DpKernels<Score>& kernels_;
  Costs costs_;
  std::string name_;
  Context& context_;
  Pace pace_{context_, 1};
  Buffer<Score> staging_{nullptr, nullptr};
  std::deque<Output> outputs_;
};

}  // namespace coalix::detail
