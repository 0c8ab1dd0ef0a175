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

  struct Terms {
    /// Only partitions that lose less are wanted.
    double ceiling;
    /// It gives up if a find brings the limit down to this, or once it has spent so much effort.
    double low_limit;
    double seconds;
  };

  /// Offers the best partition that beats the findings'. Returns false if it gave up.
  bool run(const Survivors& survivors, const Gauge& gauge, const Terms& terms);

 private:
  int threads_;
  Effort& effort_;
  Findings& findings_;
  Memo memo_;
};

}  // namespace coalix::detail
