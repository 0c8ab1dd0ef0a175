// Selling over time: requests come one by one, and each is taken or turned down for good.
#pragma once

#include <coalix/api.hpp>
#include <coalix/auction.hpp>
#include <coalix/solve.hpp>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace coalix {

namespace detail {

class FloorTables;

}  // namespace detail

struct Request {
  /// These two and the quantities are as in a Bid.
  std::vector<int> goods;
  double value = 0;
  /// The chance that it comes in one period.
  double probability = 0;
  /// The only period in which it may come, from 1. Without one, it may in any.
  std::optional<int> period = {};
  std::vector<int> quantities = {};
};

/// The units that are left of some goods. Of any other, all are.
using UnitsLeft = std::map<int, int>;

/// It needs `periods`, `discount` or both. Those that Options has too mean the same.
struct SellOptions {
  /// Up to 10^9. Without them, the selling never ends.
  std::optional<int> periods = {};
  /// What money is worth if it comes one period later: from 0 to 1, and below 1 without `periods`.
  std::optional<double> discount = {};
  UnitsLeft left = {};
  /// An .npy file to write, with the expected revenue from every stock in the first period.
  std::optional<std::filesystem::path> values = {};
  Device device = Device::automatic;
  int threads = 0;
  double time_limit = std::numeric_limits<double>::infinity();
  std::function<bool(const Progress&)> progress = {};
};

/// What to do with a request in the first period.
struct Decision {
  /// The least that is worth taking for its goods. NaN if too few are left.
  double floor = std::numeric_limits<double>::quiet_NaN();
  bool accept = false;
};

struct COALIX_API SellResult {
  /// It is `gap_limit` if rounding keeps the error from getting as small as it should.
  Status status = Status::optimal;
  /// The expected revenue of the best policy, and the most that this is off by. NaN if unknown.
  double value = std::numeric_limits<double>::quiet_NaN();
  double error = std::numeric_limits<double>::quiet_NaN();
  /// The expected revenue from taking every request that fits. NaN if unknown.
  double first_come_value = std::numeric_limits<double>::quiet_NaN();
  /// One for each request, or none if a limit came first.
  std::vector<Decision> requests;
  Device device = Device::automatic;
  Seconds seconds;
  /// Why the status is not `optimal`, or else why `values` could not be written.
  std::string message;
  std::vector<std::string> notes;
  /// What `floor` has worked out. Copies of a result share it.
  std::shared_ptr<detail::FloorTables> tables;

  /// The least that is worth taking for a request's goods, with so many units left in that period.
  /// NaN if too few are. Without `left`, the stock is the one that the selling began with. Without
  /// a period, it is the request's own, or else the first.
  ///
  /// It runs the recursion again, and keeps its tables for later calls as memory allows. Any
  /// number of threads may call it. Throws InputError, and Error if memory or the GPU is lacking.
  [[nodiscard]] double floor(const Request& request, const std::optional<UnitsLeft>& left = {},
                             std::optional<int> period = {}) const;
};

/// Finds which requests to take, so that the expected revenue is greatest. In a period, at most one
/// request comes or one unit comes back. Throws as `solve` does.
COALIX_API SellResult sell(const std::vector<Good>& goods, const std::vector<Request>& requests,
                           const SellOptions& options);

}  // namespace coalix
