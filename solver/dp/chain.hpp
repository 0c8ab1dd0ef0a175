// The tables of the dynamic program for bidders. See bidders.hpp.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "dp/bidders.hpp"
#include "dp/convolutions.hpp"

namespace coalix::detail {

/// All bidders' tables as one source, so that one backend serves them all. Above its goods a mask
/// has a bidder's number. Its top bit stands for her as one more agent, whose price is her surplus.
class StackedTables final : public Source {
 public:
  static constexpr int kBidder = kMaskBits - 1;

  explicit StackedTables(std::span<const Source* const> tables)
      : Source(tables.front()->agents()), tables_(tables) {}

  static Mask mask(int bidder, int goods) { return bit(kBidder) | Mask(bidder) << goods; }

  [[nodiscard]] Home home() const override { return tables_.front()->home(); }
  [[nodiscard]] std::optional<int> gpu() const override { return tables_.front()->gpu(); }

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    return table(cube).read(bundles(cube), sense, scratch);
  }

  const double* read_on_gpu(Cube cube, Sense sense, double* scratch,
                            GpuStream stream) const override {
    return table(cube).read_on_gpu(bundles(cube), sense, scratch, stream);
  }

 private:
  [[nodiscard]] const Source& table(Cube cube) const {
    return *tables_[(cube.fixed & first_agents(kBidder)) >> agents()];
  }
  [[nodiscard]] Cube bundles(Cube cube) const {
    return {cube.fixed & first_agents(agents()), cube.free};
  }

  std::span<const Source* const> tables_;
};

/// Three tables for each bidder, with a score for each set of goods. Each is made when it is first
/// needed. The auction without bidder i is the best splitting between before(i) and from(i + 1).
template <class Scoring>
class Chain {
 public:
  using Score = typename Scoring::Score;

  /// The name says how bids are scored.
  Chain(const Valuations& given, Backend& device, const std::string& name, Context& clock,
        std::function<Scoring(int bidder)> scoring_of)
      : valuations(given),
        backend(device),
        context(clock),
        scoring(scoring_of(0)),
        kernels(backend.dp_kernels(scoring)),
        scoring_of_(std::move(scoring_of)),
        surpluses_(given.bidders()),
        convolutions_(*kernels, backend.costs(), name, context) {}

  /// The bidder takes exactly these goods.
  const Score* own(int bidder) {
    while (std::ssize(own_) <= bidder) own_.push_back(score(static_cast<int>(own_.size())));
    return own_[bidder].get();
  }

  /// The bidders before this one take some of them, and the rest stay unsold.
  const Score* before(int bidder) {
    for (auto i = static_cast<int>(before_.size()); i <= bidder; ++i) {
      before_.push_back(i > 1 ? convolve(-i, own(i - 1), before_.back().get())
                              : close(i == 1 ? own(0) : from(valuations.bidders())));
    }
    return before_[bidder].get();
  }

  /// The bidders from this one on take all of them.
  const Score* from(int bidder) {
    const int last = valuations.bidders() - 1;
    if (bidder == last) return own(last);
    if (bidder > last) {
      if (!nobody_) kernels->fill((nobody_ = worst()).get(), 1, 0);
      return nobody_.get();
    }
    for (int i = last - 1 - static_cast<int>(from_.size()); i >= bidder; --i) {
      from_.push_back(convolve(i, own(i), from_.empty() ? own(last) : from_.back().get()));
    }
    return from_[last - 1 - bidder].get();
  }

  /// Of her empty bundle, among the stacked tables. Those may have more goods than are for sale.
  [[nodiscard]] Mask mask_of(int bidder) const {
    return StackedTables::mask(bidder, valuations.tables.front()->agents());
  }

  /// In the scoring's units, once her own table has been made.
  [[nodiscard]] double surplus(int bidder) const { return surpluses_[bidder]; }

  const Valuations& valuations;
  Backend& backend;
  Context& context;
  /// The first bidder's, which differs from the others' only in her surplus.
  const Scoring scoring;
  const std::unique_ptr<DpKernels<Score>> kernels;

 private:
  using ScoreTable = Buffer<Score>;

  [[nodiscard]] Blocks chunks() const {
    return {{0, first_agents(valuations.goods())}, backend.costs().chunk_bits};
  }

  ScoreTable worst() {
    ScoreTable table = kernels->allocate(bit(valuations.goods()));
    for (std::uint64_t i = 0; i < chunks().count(); ++i) {
      kernels->fill(table.get() + chunks()[i].fixed, chunks().block_size(), kWorstScore<Score>);
      context.poll();
    }
    return table;
  }

  ScoreTable score(int bidder) {
    const Scoring hers = scoring_of_(bidder);
    const auto scorer = backend.dp_kernels(hers);
    ScoreTable table = kernels->allocate(bit(valuations.goods()));
    for (std::uint64_t i = 0; i < chunks().count(); ++i) {
      const Cube chunk = chunks()[i];
      scorer->score({mask_of(bidder) | chunk.fixed, chunk.free}, table.get() + chunk.fixed);
      context.poll();
    }
    surpluses_[bidder] = hers.prices.of_agent[StackedTables::kBidder];
    scorer->fill(table.get(), 1, hers.score(valuations.idle[bidder], surpluses_[bidder]));
    return table;
  }

  ScoreTable convolve(int number, const Score* a, const Score* b) {
    ScoreTable table = worst();
    convolutions_.run(number, a, b, table.get(), valuations.goods());
    return table;
  }

  /// Lets each good in turn stay unsold, which is far less work than a convolution.
  ScoreTable close(const Score* scores) {
    ScoreTable table = kernels->allocate(bit(valuations.goods()));
    for (int good = 0; good < std::max(1, valuations.goods()); ++good) {
      const double value = good < valuations.goods() ? valuations.unsold[good] : 0;
      kernels->leave_out(good > 0 ? table.get() : scores, table.get(), valuations.goods(), good,
                         scoring.score(value, scoring.prices.of_agent[good]));
      context.poll();
    }
    return table;
  }

  std::function<Scoring(int)> scoring_of_;
  std::vector<double> surpluses_;
  std::vector<ScoreTable> own_;
  std::vector<ScoreTable> before_;
  /// From the last bidder but one, backwards.
  std::vector<ScoreTable> from_;
  ScoreTable nobody_{nullptr, nullptr};
  Convolutions<Score> convolutions_;
};

}  // namespace coalix::detail
