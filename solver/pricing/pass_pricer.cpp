#include <algorithm>
#include <utility>

#include "pricing/pool.hpp"
#include "pricing/pricer.hpp"
#include "pricing/roster.hpp"
#include "pricing/sample.hpp"

namespace coalix::detail {
namespace {

/// A pass keeps one in so many values, within these limits. Then its shortlist costs the host about
/// as much as the pass costs a GPU.
constexpr int kValuesPerCandidateBits = 16;
constexpr std::uint64_t kLeastCapacity = bit(12);
constexpr std::uint64_t kMostCapacity = bit(20);

constexpr std::uint64_t kMostSampled = bit(18);
constexpr double kSecondsPerSampled = 1e-7;

class PassPricer final : public Pricer {
 public:
  PassPricer(const Source& source, Backend& backend, const PassCosts& costs, Effort& effort)
      : Pricer(source), source_(source), backend_(backend), costs_(costs), effort_(effort) {}

  std::vector<double> values(std::span<const Mask> coalitions) override {
    effort_.spend({kSecondsPerSampled * static_cast<double>(coalitions.size())});
    return backend_.gather(coalitions);
  }

  /// Prices that are fitted to a sample also fit its luck, and would bias the first shortlist. So
  /// simple ones are kept unless the fit gains more than the sample can resolve.
  Start open(Findings& findings) override {
    std::vector<Mask> coalitions(agents());
    for (int i = 0; i < agents(); ++i) coalitions[i] = bit(i);
    if (max_size() == agents()) coalitions.push_back(first_agents(agents()));
    std::ranges::copy(sample(), std::back_inserter(coalitions));
    const std::vector<double> found = values(coalitions);

    Partition singletons;
    Prices alone;
    for (int i = 0; i < agents(); ++i) {
      singletons.parts.push_back({bit(i), found[i]});
      alone.of_agent[i] = found[i];
    }
    findings.offer(std::move(singletons));
    if (max_size() == agents()) findings.offer({{{coalitions[agents()], found[agents()]}}});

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
    Pool pool(agents(), findings.count, start, effort_);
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

  Shortlist sift(const Sieve& sieve) override {
    effort_.spend(passes_++ == 0 ? costs_.first : costs_.later);
    // One more pass stands for the work that cannot be foreseen.
    effort_.monitor().plan((passes_ == 1 ? 2 : 1) * static_cast<double>(pass_length(source_)));
    Shortlist shortlist = backend_.sift(sieve, effort_.monitor());
    effort_.owe(costs_.per_candidate * static_cast<double>(shortlist.candidates.size()));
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
      excess = std::max(excess, (part.value - table.of(part.coalition)) / size_of(part.coalition));
    }
    return parts.empty() ? prices : on_grid(raised(prices, excess, agents()));
  }

  const Source& source_;
  Backend& backend_;
  PassCosts costs_;
  Effort& effort_;
  int passes_ = 0;
};

}  // namespace

std::unique_ptr<Pricer> pass_pricer(const Source& source, Backend& backend, const PassCosts& costs,
                                    Effort& effort) {
  return std::make_unique<PassPricer>(source, backend, costs, effort);
}

}  // namespace coalix::detail
