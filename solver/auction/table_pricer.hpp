// Pricing and pruning on complete valuations.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "auction/convolver.hpp"
#include "auction/packing.hpp"
#include "auction/venue.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// A value of some bidder's table is not valid.
struct InvalidBid : InvalidValue {
  InvalidBid(int who, Part where) : InvalidValue(where), bidder(who) {}
  int bidder;
};

/// What one pass over every table shows. It holds under any terms.
struct Appraisal {
  Prices prices;
  /// For each bidder: the most that she gains from some goods at these prices, and the least that
  /// a bundle of hers loses if it is not in the pool.
  std::vector<double> gains;
  std::vector<double> cutoffs;

  [[nodiscard]] Ceiling ceiling(const Valuations& valuations, std::optional<int> absent) const;
};

/// One problem, and what is known about it.
struct Quest {
  const Valuations& valuations;
  std::optional<int> absent;
  Leaders leaders;
  /// The one with the lowest total.
  Appraisal appraisal;

  [[nodiscard]] Ceiling ceiling() const { return appraisal.ceiling(valuations, absent); }
  [[nodiscard]] double gap() const { return leaders.gap(ceiling().total()); }
};

/// Keeps a pool of the bundles that have looked good at some prices, for all quests to share.
class TablePricer {
 public:
  /// Reads each table's value for the empty bundle, and makes a first pass. Throws InvalidBid.
  TablePricer(std::span<const Source* const> tables, double reserve, Venue& venue);

  [[nodiscard]] const std::vector<double>& empty_bids() const { return empty_bids_; }
  [[nodiscard]] const Appraisal& opening() const { return opening_; }
  [[nodiscard]] bool whole() const { return whole_; }
  [[nodiscard]] Device device() const { return device_; }

  /// The values of some bidder's bundles.
  [[nodiscard]] std::vector<double> values(int bidder, std::span<const Mask> bundles) const;

  /// Offers what the pool yields to greed.
  void offer_greedy(Quest& quest) const;

  /// Offers allocations until no other can clear the bar. Throws OverBudget, and OutOfMemory if too
  /// many bundles survive.
  void prune(Quest& quest, Context& context);

 private:
  /// Adds to the pool up to `capacity` bundles for each bidder, which lose at most her ceiling.
  Appraisal pass(const Prices& prices, std::span<const double> ceilings, std::size_t capacity);

  [[nodiscard]] Component pooled(const Quest& quest) const;
  [[nodiscard]] Work pass_cost() const;
  [[nodiscard]] std::size_t first_capacity() const;
  void generate_columns(Quest& quest, Context& context);
  void search_pool(Quest& quest, Context& context) const;

  std::span<const Source* const> tables_;
  Venue& venue_;
  Device device_;
  bool whole_ = true;
  std::vector<double> empty_bids_;
  /// For each bidder, ordered by bundle.
  std::vector<std::vector<Part>> pool_;
  Appraisal opening_;
};

}  // namespace coalix::detail
