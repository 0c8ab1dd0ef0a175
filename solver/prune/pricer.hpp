#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "device/backend.hpp"
#include "device/pricing.hpp"
#include "model/incumbents.hpp"
#include "prune/pool.hpp"

namespace coalix::detail {

/// Finds the coalitions of one game that lose least against given prices.
class Pricer {
 public:
  explicit Pricer(const Source& source)
      : agents_(source.agents()), max_size_(std::min(agents_, source.rules().max_size)) {}
  Pricer(const Pricer&) = delete;
  Pricer& operator=(const Pricer&) = delete;
  virtual ~Pricer() = default;

  [[nodiscard]] int agents() const { return agents_; }
  [[nodiscard]] int max_size() const { return max_size_; }

  virtual std::vector<double> values(std::span<const Mask> coalitions) = 0;

  /// It may offer partitions, and bound them.
  virtual Start open(Incumbents& incumbents) = 0;

  /// Allowed coalitions that may improve the prices, found for much less than `price_columns`
  /// costs. Empty when it is time to price_columns.
  virtual std::vector<Part> guess(const ColumnPool& /*pool*/) { return {}; }

  /// The capacity that suits a request whose purpose is to improve prices.
  [[nodiscard]] virtual std::size_t usual_capacity() const = 0;

  /// Throws InvalidValue.
  virtual Shortlist price_columns(const PricingRequest& request) = 0;

 private:
  int agents_;
  int max_size_;
};

/// What passes over a game's values take.
struct PassCosts {
  Work first;
  Work later;
  Work per_candidate;
};

/// Prices by passes over the values on the backend's device.
std::unique_ptr<Pricer> pass_pricer(const Source& source, Backend& backend, const PassCosts& costs,
                                    Context& context);

/// Prices a source that has pair weights by branch and bound, on the CPU.
std::unique_ptr<Pricer> pair_pricer(const Source& source, Sense sense, int threads,
                                    Context& context);

}  // namespace coalix::detail
