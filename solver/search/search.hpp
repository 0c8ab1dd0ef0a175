#pragma once

#include "pricing/effort.hpp"
#include "search/memo.hpp"
#include "search/survivors.hpp"

namespace coalix::detail {

/// Looks for the best partition into survivors, on many threads and yet always in the same way.
class Search {
 public:
  Search(int threads, Effort& effort, Findings& findings)
      : threads_(threads), effort_(effort), findings_(findings) {}

  /// Offers the best partition that beats the findings' and loses less than `limit`. Returns false
  /// if it gave up, having spent `seconds` of effort.
  bool run(const Survivors& survivors, const Gauge& gauge, double limit, double seconds);

  /// Whether any run met a partition whose value is beyond a double.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  int threads_;
  Effort& effort_;
  Findings& findings_;
  Memo memo_;
  bool overflowed_ = false;
};

}  // namespace coalix::detail
