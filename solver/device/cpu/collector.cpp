#include "device/cpu/collector.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace coalix::detail {

Collector::Collector(const PricingRequest& request, int agents)
    : capacity_(request.capacity), bars_{first_agents(agents), request.ceilings, request.filter} {}

void Collector::Writer::hand_in() {
  const std::scoped_lock lock(collector_.mutex_);
  for (const Candidate& candidate : found_) {
    if (!collector_.bars_.admit(candidate.coalition, candidate.loss)) continue;
    collector_.by_size_[size_of(candidate.coalition)].push_back(candidate);
    if (++collector_.count_ > 2 * (collector_.capacity_ + kMaskBits)) collector_.trim();
  }
  found_.clear();
  bars_ = collector_.bars_;
  trims_ = collector_.trims_;
}

/// A size that is over its quota keeps one more, which sets its bar and shows that it is over.
void Collector::trim() {
  BySize<std::size_t> counts{};
  std::ranges::transform(by_size_, counts.begin(), &std::vector<Candidate>::size);
  const std::size_t quota = quota_for(counts, capacity_);
  count_ = 0;
  for (std::vector<Candidate>& candidates : by_size_) {
    if (candidates.size() > quota) {
      std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(quota),
                               CandidateOrder{bars_.all});
      candidates.resize(quota + 1);
      bars_.lower_to(candidates.back());
    }
    count_ += candidates.size();
  }
  ++trims_;
}

Shortlist Collector::finish(int threads, Context& context) && {
  trim();
  parallel_for(by_size_.size(), threads, [&](std::uint64_t size) {
    if (on_calling_thread()) context.poll();
    std::ranges::sort(by_size_[size], CandidateOrder{bars_.all});
  });
  Shortlist shortlist{.candidates = {}, .cutoffs = bars_.losses};
  shortlist.candidates.reserve(count_);
  for (const std::vector<Candidate>& candidates : by_size_) {
    shortlist.candidates.insert(shortlist.candidates.end(), candidates.begin(), candidates.end());
  }
  return shortlist;
}

}  // namespace coalix::detail
