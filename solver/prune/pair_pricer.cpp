// The pricing step of column generation (see prune.hpp) on pair weights: local search for as long
// as it finds columns (pair_climb.hpp), and then the exact search, which is exponential
// (pair_tree.hpp).
#include <boost/unordered/unordered_flat_set.hpp>
#include <utility>

#include "prune/pair_climb.hpp"
#include "prune/pair_tree.hpp"
#include "prune/pricer.hpp"

namespace coalix::detail {
namespace {

constexpr std::size_t kCapacity = 1024;
constexpr int kPartitionsToTry = 32;

/// A guess has to beat its price by this share of the most that a coalition can be worth.
constexpr double kLeastSurplus = 1e-9;

constexpr double kSecondsPerStep = 3e-9;

class PairPricer final : public Pricer {
 public:
  PairPricer(const Source& source, Sense sense, int threads, Context& context)
      : Pricer(source),
        source_(source),
        sense_(sense),
        threads_(threads),
        context_(context),
        matrix_(source, sense) {}

  std::vector<double> values(std::span<const Mask> coalitions) override {
    context_.spend({kSecondsPerStep * static_cast<double>(coalitions.size()) * agents()});
    std::vector<double> values(coalitions.size());
    source_.gather(coalitions, sense_, values.data());
    return values;
  }

  /// Starts from what each agent has in the best partition that local search finds.
  Start open(Incumbents& incumbents) override {
    check_weights();
    if (incumbents.top() == 1 && !incumbents.count().binds(agents())) matrix_.require_cohesion();

    for (int seed = 0; seed < kPartitionsToTry; ++seed) {
      Solution partition;
      for (const Mask coalition : settle_partition(matrix_, seed)) {
        partition.parts.push_back({coalition, source_.value(coalition, sense_)});
        propose(coalition);
      }
      incumbents.offer(std::move(partition));
    }
    for (int a = 0; a < agents(); ++a) propose(bit(a));
    incumbents.bound_by(easy_bound());
    context_.be_patient(false);
    context_.spend({kSecondsPerStep * kPartitionsToTry * 10 * agents() * agents()});

    Prices prices;
    for (const Part& part : incumbents.empty() ? std::vector<Part>() : incumbents.best().parts) {
      const AgentAmounts gains = matrix_.gains(part.id, {});
      for (Mask rest = part.id; rest != 0; rest &= rest - 1) {
        const int a = lowest_agent(rest);
        prices.of_agent[a] = (matrix_.own[a] + gains[a]) / 2;
      }
      starts_.push_back(part.id);
    }
    for (int a = 0; a < agents(); ++a) starts_.push_back(bit(a));
    return {on_grid(prices), std::exchange(guesses_, {})};
  }

  std::vector<Part> guess(const ColumnPool& pool) override {
    for (const Mask start : starts_) {
      for (const Mask peak :
           climb(matrix_, pool.prices(), start, pool.fee() + kLeastSurplus * matrix_.magnitude)) {
        propose(peak);
      }
    }
    context_.spend({kSecondsPerStep * static_cast<double>(starts_.size()) * agents() * agents()});
    return std::exchange(guesses_, {});
  }

  [[nodiscard]] std::size_t usual_capacity() const override { return kCapacity; }

  Shortlist price_columns(const PricingRequest& request) override {
    Shortlist shortlist = price_pairs(matrix_, source_, sense_, request, threads_, context_);
    shortlist.step = source_.pair_weights()->step(sense_);
    return shortlist;
  }

 private:
  void check_weights() const {
    for (int a = 0; a < agents(); ++a) {
      if (matrix_.own[a] == kInfinity) throw InvalidValue({bit(a), kInfinity});
      for (int b = 0; b < a; ++b) {
        if (matrix_.pairs[a][b] == kInfinity) throw InvalidValue({bit(a) | bit(b), kInfinity});
      }
    }
  }

  /// As if every positive weight could be had, and no negative one.
  [[nodiscard]] double easy_bound() const {
    double bound = 0;
    for (int a = 0; a < agents(); ++a) {
      bound += matrix_.own[a];
      for (int b = 0; b < agents(); ++b) bound += matrix_.half_attractions[a][b];
    }
    return bound + 0x1p-39 * matrix_.magnitude;
  }

  void propose(Mask coalition) {
    if (!proposed_.insert(coalition).second) return;
    const double value = source_.value(coalition, sense_);
    if (value > kForbidden) guesses_.push_back({coalition, value});
  }

  const Source& source_;
  Sense sense_;
  int threads_;
  Context& context_;
  PairMatrix matrix_;
  std::vector<Mask> starts_;
  std::vector<Part> guesses_;
  boost::unordered_flat_set<Mask> proposed_;
};

}  // namespace

std::unique_ptr<Pricer> pair_pricer(const Source& source, Sense sense, int threads,
                                    Context& context) {
  return std::make_unique<PairPricer>(source, sense, threads, context);
}

}  // namespace coalix::detail
