#include "plan/pairs.hpp"

#include <boost/scope/scope_fail.hpp>

namespace coalix::detail {
namespace {

/// Evolution goes on for so many times as long as its last gain took.
constexpr double kPatienceOfEvolution = 3;

/// Whichever has the smaller part of the time still gets this share of the other's.
constexpr double kLeastTurnShare = 0.15;

}  // namespace

bool PairPlan::is_done() const { return incumbents_.is_settled() || (tree_ && tree_->is_done()); }

bool PairPlan::is_turn_of_tree() const {
  const double evolved = evolution_.seconds();
  if (branched_ < kLeastTurnShare * evolved) return true;
  return evolved >
         kPatienceOfEvolution * evolution_.seconds_to_last_gain() + kLeastTurnShare * branched_;
}

bool PairPlan::run(double seconds) {
  const boost::scope::scope_fail drop_half_done([this] { tree_.reset(); });
  while (!is_done() && evolution_.seconds() + branched_ < seconds) {
    if (!is_turn_of_tree()) {
      evolution_.breed();
    } else if (spectrum_.is_promising()) {
      branched_ += spectrum_.advance(context_, incumbents_);
    } else if (tree_) {
      branched_ += tree_->advance(context_);
    } else {
      tree_.emplace(problem_, incumbents_,
                    [this](const Labelling& labels) { return evolution_.offer(labels); });
    }
  }
  return is_done();
}

}  // namespace coalix::detail
