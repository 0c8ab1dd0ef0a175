// The pricing step of column generation (see prune.hpp), by reading every value: a pass costs 2^n
// reads. The first prices come from a sample.
#include <algorithm>
#include <utility>

#include "device/enumerable.hpp"
#include "prune/pass.hpp"
#include "prune/pool.hpp"
#include "prune/pricer.hpp"
#include "prune/sample.hpp"

namespace coalix::detail {
namespace {

/// A pass keeps one in so many values, within these limits. Then its shortlist costs the host about
/// as much as the pass costs a GPU.
constexpr int kValuesPerCandidateBits = 16;
constexpr std::uint64_t kLeastCapacity = bit(12);
constexpr std::uint64_t kMostCapacity = bit(20);

constexpr std::uint64_t kMostSampled = bit(18);
constexpr double kSecondsPerSampled = 1e-7;

/// A quicker pass costs about as much as fitting prices to the sample, and teaches more.
constexpr double kLeastPassForFit = 0.02;

class PassPricer final : public Pricer {
 public:
  PassPricer(const Source& source, Backend& backend, const PassCosts& costs, Context& context)
      : Pricer(source), source_(source), backend_(backend), costs_(costs), context_(context) {}

  std::vector<double> values(std::span<const Mask> coalitions) override {
    context_.spend({kSecondsPerSampled * static_cast<double>(coalitions.size())});
    return backend_.gather(coalitions);
  }

  /// Prices that are fitted to a sample also fit its luck, and would bias the first shortlist. So
  /// simple ones are kept unless the fit gains more than the sample can resolve.
  Start open(Incumbents& incumbents) override {
    std::vector<Mask> coalitions(agents());
    for (int i = 0; i < agents(); ++i) coalitions[i] = bit(i);
    if (max_size() == agents()) coalitions.push_back(first_agents(agents()));
    std::ranges::copy(sample(), std::back_inserter(coalitions));
    const std::vector<double> found = values(coalitions);

    Solution singletons;
    Prices alone;
    for (int i = 0; i < agents(); ++i) {
      singletons.parts.push_back({bit(i), found[i]});
      alone.of_agent[i] = found[i];
    }
    incumbents.offer(std::move(singletons));
    if (max_size() == agents()) incumbents.offer({{{coalitions[agents()], found[agents()]}}});

    Start start;
    for (std::size_t i = 0; i < coalitions.size(); ++i) {
      if (Inspection().observe(coalitions[i], found[i])) {
        start.parts.push_back({coalitions[i], found[i]});
      }
    }
    // Agents' values alone take away any large additive part, unless some are penalties.
    start.prices = std::ranges::min(
        covering(start.parts, {}), covering(start.parts, on_grid(alone)), {},
        [](const Prices& prices) { return total_above(prices) + kMaskBits * exact_grid(prices); });
    if (costs_.first.seconds(1) < kLeastPassForFit) return start;
    ColumnPool pool(agents(), incumbents.count(), start, context_);
    pool.reprice();
    if (total_above(start.prices) - pool.total() > agents() * pool.typical_share()) {
      start.prices = pool.prices();
    }
    return start;
  }

  [[nodiscard]] std::size_t usual_capacity() const override {
    return std::clamp(pass_length(source_) >> kValuesPerCandidateBits, kLeastCapacity,
                      kMostCapacity);
  }

  Shortlist price_columns(const PricingRequest& request) override {
    context_.spend(passes_++ == 0 ? costs_.first : costs_.later);
    // One more pass stands for the work that cannot be foreseen.
    context_.plan((passes_ == 1 ? 2 : 1) * static_cast<double>(pass_length(source_)));
    Shortlist shortlist = make_pass(source_, 0, backend_, request, context_);
    context_.owe(costs_.per_candidate * static_cast<double>(shortlist.candidates.size()));
    return shortlist;
  }

 private:
  [[nodiscard]] std::vector<Mask> sample() const {
    const std::uint64_t count =
        std::min({usual_capacity(), kMostSampled, pass_length(source_) / 4});
    const std::vector<Mask>* listed = source_.listed();
    if (listed == nullptr) return sample_coalitions(first_agents(agents()), max_size(), count);
    std::vector<Mask> sample(count);
    for (std::uint64_t i = 0; i < count; ++i) sample[i] = (*listed)[i * listed->size() / count];
    return sample;
  }

  /// The prices, raised or lowered alike until they just cover these coalitions.
  [[nodiscard]] Prices covering(std::span<const Part> parts, const Prices& prices) const {
    const PriceTable table(prices, agents());
    double excess = -kLargestValue;
    for (const Part& part : parts) {
      excess = std::max(excess, (part.value - table.of(part.id)) / size_of(part.id));
    }
    return parts.empty() ? prices : on_grid(raised(prices, excess, agents()));
  }

  const Source& source_;
  Backend& backend_;
  PassCosts costs_;
  Context& context_;
  int passes_ = 0;
};

}  // namespace

std::unique_ptr<Pricer> pass_pricer(const Source& source, Backend& backend, const PassCosts& costs,
                                    Context& context) {
  return std::make_unique<PassPricer>(source, backend, costs, context);
}

}  // namespace coalix::detail
