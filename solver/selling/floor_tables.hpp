// The best policy at any stock and time, from tables that are kept or worked out again.
#pragma once

#include <coalix/sell.hpp>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "selling/recursion.hpp"

namespace coalix::detail {

class FloorTables {
 public:
  /// It keeps tables in up to `most_bytes`, or else in a quarter of the free memory, and at least
  /// one. Throws InputError.
  FloorTables(Auction requests, const SellOptions& options, std::optional<double> most_bytes = {});

  /// As SellResult::floor, but it throws Stopped, OutOfMemory and NoGpu too.
  double floor(const Request& request, const std::optional<UnitsLeft>& left, int period,
               const std::function<bool(const Progress&)>& progress = {});

  const Demand demand;
  const std::vector<int> start;

 private:
  [[nodiscard]] std::vector<int> capacity_for(const std::vector<int>& stock) const;
  void work_out(int period, const std::vector<int>& capacity, Planner& planner);

  Device device_;
  int threads_;
  std::optional<double> most_bytes_;
  std::mutex mutex_;
  /// The most tables that the next recursion leaves.
  double wanted_ = 1;
  StockStates states_{std::vector<int>()};
  /// For some periods, the expected revenue from the next one on.
  std::map<int, std::vector<double>> later_;
};

}  // namespace coalix::detail
