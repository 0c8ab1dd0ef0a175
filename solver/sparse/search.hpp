#pragma once

#include "base/context.hpp"
#include "sparse/memo.hpp"
#include "sparse/survivors.hpp"

namespace coalix::detail {

/// Looks for the best partition into survivors, on many threads and yet always in the same way.
class Search {
 public:
  Search(int threads, Context& context, Incumbents& incumbents)
      : threads_(threads), context_(context), incumbents_(incumbents) {}

  struct Terms {
    /// Only partitions that lose less are wanted.
    double ceiling;
    /// It gives up if a find brings the limit down to this, or once it has spent so much effort.
    double low_limit;
    double seconds;
  };

  /// Offers the best partition that beats the incumbents'. Returns false if it gave up.
  bool run(const Survivors& survivors, const LossGauge& gauge, const Terms& terms);

 private:
  int threads_;
  Context& context_;
  Incumbents& incumbents_;
  Memo memo_;
};

}  // namespace coalix::detail
