// The dynamic program for bidders who each win one bundle: a subset convolution for each bidder
// (Rothkopf, Pekeč and Harstad, 1998, with a table for each bidder), so bidders · 3^goods steps.
//
// As for games, the tables hold losses in whole units, rounded down, and a walk back in doubles
// visits what they cannot rule out. If near-ties make that walk long, the tables are made again in
// the next wider scores: 16 bits, then 32, then doubles.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "device/backend.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// Bidders who each win one bundle or none.
struct Valuations {
  /// At least one. Their agents are the goods, and the empty bundle's value is ignored.
  std::vector<const Source*> tables;
  /// What each bidder is worth without goods, and each good without a bidder. All are 0 or more.
  std::vector<double> idle;
  std::vector<double> unsold;

  [[nodiscard]] int bidders() const { return static_cast<int>(tables.size()); }
  [[nodiscard]] int goods() const { return static_cast<int>(unsold.size()); }

  /// A bid's id in a solution, unless its table is a list, whose line then serves.
  [[nodiscard]] std::uint64_t id_of(int bidder, Mask bundle) const {
    return Mask(bidder) << goods() | bundle;
  }
  [[nodiscard]] int bidder_of(const Part& bid) const { return static_cast<int>(bid.id >> goods()); }
  [[nodiscard]] Mask bundle_of(const Part& bid) const { return bid.id & first_agents(goods()); }

  /// From these bids, each on some goods.
  [[nodiscard]] Solution solution_of(std::vector<Part> bids, std::optional<int> absent) const;
};

/// Prices that are no less than what an unsold good is worth, and for each bidder the most that she
/// gains at them, idle or not.
struct AuctionDuals {
  Prices prices;
  std::vector<double> surpluses;

  static auto fields(auto& self) { return std::tie(self.prices, self.surpluses); }

  [[nodiscard]] Sum total() const;
};

/// What the DP takes in all.
struct DpDemand {
  /// With `absences`, that includes leaving out each bidder in turn.
  DpDemand(int good_count, int bidders, bool absences);

  int goods;
  double steps;
  double scores;
};

/// Opens a device on a source, which outlives the result.
using BackendOpener = std::function<std::shared_ptr<Backend>(const Source&)>;

class BidderDp {
 public:
  /// `gap` is the most that any allocation that will be sought can lose against the duals. It may
  /// be infinite. If an earlier call has `sought` the same, its duals and gap serve. Throws NoGpu
  /// and OutOfMemory.
  BidderDp(Valuations valuations, AuctionDuals duals, double gap, bool absences, Digest sought,
           const BackendOpener& open, Context& context);
  BidderDp(const BidderDp&) = delete;
  BidderDp& operator=(const BidderDp&) = delete;
  ~BidderDp();

  /// Whether one would go on from where an earlier call left off.
  static bool is_begun(const Valuations& valuations, bool absences, Digest sought,
                       const Checkpoint& checkpoint);

  /// Offers allocations until none is left that beats the incumbents. Calls share their tables.
  void improve(std::optional<int> absent, Incumbents& incumbents);

 private:
  struct Chains;
  std::unique_ptr<Chains> chains_;
};

}  // namespace coalix::detail
