// The tree is shared among a fixed number of lanes, which threads run a turn at a time. Lanes learn
// of each other's finds, and take each other's work, only between turns and in a fixed order.
#include "search/search.hpp"

#include <algorithm>
#include <deque>

#include "cpu/parallel.hpp"
#include "search/lane.hpp"

namespace coalix::detail {
namespace {

constexpr int kLanes = 64;

/// Turns start short, so that early finds spread. They grow to about a millisecond.
constexpr std::uint64_t kFirstTurn = 1 << 13;
constexpr std::uint64_t kLongestTurn = 1 << 19;

/// After a round with less work, waking threads would take longer than the next.
constexpr double kWorkForThreads = 5e4;

constexpr double kSecondsPerWork = 2.2e-9;
constexpr double kSecondsPerVisit = 4e-8;
constexpr double kSecondsPerRound = 3e-5;

/// Gives each idle lane half of the highest work there is.
void share_out(std::deque<Lane>& lanes) {
  using Offer = std::pair<std::size_t, Lane*>;
  std::deque<Offer> offers;
  const auto offer = [&](Lane& lane) {
    if (const auto depth = lane.depth_to_share()) {
      offers.emplace(std::ranges::upper_bound(offers, *depth, {}, &Offer::first), *depth, &lane);
    }
  };
  std::ranges::for_each(lanes, offer);
  for (Lane& lane : lanes) {
    if (!lane.is_idle() || offers.empty()) continue;
    const auto [depth, other] = offers.front();
    offers.pop_front();
    lane.take_from(*other, depth);
    offer(*other);
    offer(lane);
  }
}

}  // namespace

bool Search::run(const Survivors& survivors, const Gauge& gauge, const Terms& terms) {
  const double deadline = effort_.seconds() + terms.seconds;
  Course course{survivors, gauge, memo_, std::min(terms.ceiling, gauge.limit(findings_)),
                findings_.top > 1};
  std::deque<Lane> lanes;
  for (int i = 0; i < kLanes; ++i) lanes.emplace_back(course);
  lanes.front().start();

  double work = 0;

  for (std::uint64_t turn = kFirstTurn;; turn = std::min(kLongestTurn, turn + turn / 4)) {
    const int threads = work < kWorkForThreads ? 1 : std::min(threads_, kLanes);
    if (std::ranges::any_of(lanes, &Lane::borrows)) {
      parallel_for(kLanes, threads, [&](std::uint64_t i) { lanes[i].settle_in(); });
    }
    parallel_for(kLanes, threads, [&](std::uint64_t i) { lanes[i].run(turn); });

    work = 0;
    double visits = 0;
    for (Lane& lane : lanes) {
      Lane::Haul haul = lane.take_haul();
      for (Partition& partition : haul.found) findings_.offer(std::move(partition));
      for (const auto& [left, tally] : haul.visits) memo_.note(left, tally);

      work += static_cast<double>(haul.work);
      visits += static_cast<double>(haul.visits.size());
    }
    course.limit = std::min(terms.ceiling, gauge.limit(findings_));
    effort_.owe({kSecondsPerRound + kSecondsPerVisit * visits});
    if (std::ranges::all_of(lanes, &Lane::is_idle) ||
        !(survivors.sizes.after(0).any[survivors.agents] < course.limit)) {
      return true;
    }
    effort_.spend({.parallel = kSecondsPerWork * work});

    if (effort_.seconds() > deadline || gauge.limit(findings_) <= terms.low_limit) return false;
    share_out(lanes);
  }
}

}  // namespace coalix::detail
