#include "sparse/tree/wide_search.hpp"

#include <algorithm>
#include <cmath>

#include "sparse/tree/group_form.hpp"
#include "sparse/tree/price_form.hpp"

namespace coalix::detail {
namespace {

/// The tree's bound is looked at after so much work.
constexpr double kSecondsPerLook = 0.005;

/// A gain earns local search this share of the work that it has had. So it can go on for as long as
/// the tree has, and some times as long as it was asked to.
constexpr double kReward = 0.5;
constexpr double kMostOvertime = 4;

/// A blurred walk starts over on a finer grid, if the gap has shrunk by this factor.
constexpr double kFinerGrid = 16;

/// The work that local search gets for each second of the tree's, once that has `closed` a share of
/// the root's gap. A tree grows exponentially with that share: one that is going to end has closed
/// a third within a hundredth of its time, and one that has not is of use only for its bound.
double side_share(double seconds, double closed) {
  constexpr double kLeast = 0.1;
  constexpr double kMost = 8;
  constexpr double kSecondsToJudge = 0.1;
  constexpr double kHopeless = 0.15;
  constexpr double kHopeful = 0.4;
  if (seconds < kSecondsToJudge) return kLeast;
  const double hope = std::clamp((closed - kHopeless) / (kHopeful - kHopeless), 0.0, 1.0);
  return kMost * std::pow(kLeast / kMost, hope);
}

/// By what factor the reach is to grow, so that the next tree is some times as large as the last.
/// Where a longer reach made no larger tree, a penalty lies far ahead.
double next_growth(double growth, double visits, double visits_before) {
  constexpr double kTreeGrowth = 6;
  constexpr double kLeastVisits = 100;
  if (visits <= visits_before) return 2 * growth;
  if (visits_before < kLeastVisits) return 2;
  return std::clamp(std::pow(kTreeGrowth, std::log(growth) / std::log(visits / visits_before)), 1.1,
                    2.0);
}

std::unique_ptr<TreeForm> form_of(TreeKind kind, const Aim& aim, const Relaxation& root,
                                  Sum cutoff) {
  if (kind == TreeKind::groups) return std::make_unique<GroupForm>(aim, root, cutoff);
  return std::make_unique<PriceForm>(aim, root, cutoff);
}

}  // namespace

WideSearch::Pass::Pass(const WideSearch& search, TreeKind kind, Sum cutoff, const SiteOpener& open)
    : gap(search.root_.gap_to(cutoff)),
      form(form_of(kind, search.aim_, search.root_, cutoff)),
      walk(search.aim_, *form, search.root_, open(form->tree()), search.incumbents_) {}

WideSearch::WideSearch(const ScaledProblem& problem, const Relaxation& root, int cores,
                       Context& context, Incumbents& incumbents)
    : root_(root),
      cores_(cores),
      context_(context),
      incumbents_(incumbents),
      aim_{problem, common_step(problem)},
      local_(aim_, root, cores, incumbents) {
  if (auto nothing = problem.original.solution_of({})) incumbents.offer(*std::move(nothing));
}

// The incumbents hold whatever the root's prices, and the rest only under the same.
std::optional<TreeKind> WideSearch::join_checkpoint() {
  const std::string name = "wide/search";
  const Digest prices = digest_of(root_.duals.prices());
  if (std::optional<Reader> saved = context_.checkpoint.recall(name)) {
    incumbents_.take_in(*saved);
    if (saved->take<Digest>() == prices) (*saved)(form_, reach_, growth_, last_visits_);
    if (reach_) reach_to(*reach_);
    resumes_ = form_.has_value();
  }
  entry_.emplace(context_.checkpoint, name, [this, prices](Writer& writer) {
    incumbents_.write(writer);
    writer(prices, form_, reach_, growth_, last_visits_);
  });
  return form_ ? std::optional(form_->first) : std::nullopt;
}

WideSearch::Pass& WideSearch::begin_pass(TreeKind kind, const SiteOpener& open) {
  if (!std::exchange(resumes_, false) || !form_) form_ = {kind, aim_.cutoff(incumbents_)};
  Pass& pass = pass_.emplace(*this, kind, form_->second, open);
  Checkpoint& checkpoint = context_.checkpoint;
  if (!checkpoint.is_on()) return pass;
  const std::string name =
      entry_name("wide/nodes", *form_, digest_of_tree(pass.form->tree()), pass.form->root);
  if (std::optional<Reader> saved = checkpoint.recall(name)) {
    incumbents_.take_in(*saved);
    (*saved)(pass.seconds);
    pass.walk.read(*saved);
  }
  checkpoint.forget("wide/nodes");
  pass.entry.emplace(checkpoint, name, [this, &pass](Writer& writer) {
    incumbents_.write(writer);  // which the nodes were pruned against
    writer(pass.seconds);
    pass.walk.write(writer);
  });
  return pass;
}

void WideSearch::improve(double seconds) {
  side_seconds_ += seconds / cores_;
  // Nothing else finds good solutions among units.
  reward_limit_ += aim_.problem.original.has_units() ? kInfinity : kMostOvertime * seconds / cores_;
  search_locally();
}

void WideSearch::search_locally() {
  while (side_seconds_ > 0 && gap() > 0) {
    const std::optional<Sum> before = incumbents_.to_beat();
    const Work work = local_.advance(context_, incumbents_);
    local_seconds_ += work.seconds(cores_);
    side_seconds_ -= work.seconds(cores_);
    if (incumbents_.to_beat() > before) {
      const double reward = std::min(kReward * local_seconds_, reward_limit_ - local_seconds_);
      side_seconds_ = std::max(side_seconds_, reward);
    }
    context_.spend(work);
  }
}

bool WideSearch::prove(TreeKind kind, const SiteOpener& open) {
  if (!reach_) reach_to(kind == TreeKind::groups ? halfway(0) : first_reach());
  for (;;) {
    while (gap() > 0 && !(pass_ && pass_->walk.is_done())) {
      if (pass_ && pass_->walk.is_blurred()) {
        if (kFinerGrid * gap() > pass_->gap) return false;
        pass_.reset();
      }
      advance(pass_ ? *pass_ : begin_pass(kind, open));
    }
    if (aim_.cutoff(incumbents_) > aim_.floor || reach_ >= greatest_loss()) return true;
    incumbents_.bound_by(aim_.problem.unscaled_above(aim_.floor.rounded_up()));
    const auto visits = static_cast<double>(pass_ ? pass_->walk.visits() : 0);
    growth_ = next_growth(growth_, visits, std::exchange(last_visits_, visits));
    pass_.reset();
    form_.reset();
    resumes_ = false;
    const double reach = reach_.value_or(0);
    reach_to(kind == TreeKind::groups ? halfway(reach) : reach * growth_);
  }
}

void WideSearch::reach_to(double loss) {
  aim_.floor = root_.duals.total - Sum(reach_.emplace(std::min(loss, greatest_loss())));
}

/// A walk by conflict groups has no bound until it ends. So a few go only part of the way to the
/// gap, at a small part of the cost, and more do if the user has named a gap.
double WideSearch::halfway(double reach) const {
  const double whole = root_.gap_to(Aim{aim_.problem, aim_.step}.cutoff(incumbents_));
  if (whole == kInfinity) return reach > 0 ? 2 * reach : first_reach();
  const double least_left = context_.gap() > 0 ? 0.02 : 0.3;
  return whole - reach > least_left * whole ? (reach + whole) / 2 : kInfinity;
}

/// In a plain packing, local search has left little to gain by a shorter one.
double WideSearch::first_reach() const {
  if (aim_.problem.original.is_plain_packing() && gap() < kInfinity) return kInfinity;
  const double noise = 0x1p-40 * root_.magnitude + root_.error;
  std::vector<double> losses = root_.losses;
  for (int i = 0; i < std::ssize(root_.rows); ++i) {
    if (root_.rows[i].has_slack()) losses.push_back(std::abs(root_.duals.premium(i)));
  }
  std::erase_if(losses, [&](double loss) { return loss <= noise; });
  if (losses.empty()) return kInfinity;
  const auto typical = losses.begin() + std::min(std::ssize(root_.rows), std::ssize(losses) / 2);
  std::ranges::nth_element(losses, typical);
  return *typical;
}

/// Every solution loses less.
double WideSearch::greatest_loss() const {
  double loss = 2 * (root_.error + aim_.problem.margin(root_.magnitude));
  const double most = root_.losses.empty() ? 0 : std::max(0.0, std::ranges::max(root_.losses));
  for (int i = 0; const Row& row : root_.rows) {
    loss += 2 * (most + std::abs(root_.duals.premium(i++)) * (row.most - row.least));
  }
  return loss;
}

void WideSearch::advance(Pass& pass) {
  const Work work = pass.walk.advance();
  pass.seconds += work.seconds(cores_);
  if (pass.seconds >= pass.next_look) look_at_bound(pass);
  context_.owe(work);
  if (pass.walk.is_done()) return;
  side_seconds_ += pass.side_share * work.seconds(cores_);
  reward_limit_ += work.seconds(cores_);
  context_.spend({});
  search_locally();
}

void WideSearch::look_at_bound(Pass& pass) {
  pass.next_look = pass.seconds + kSecondsPerLook;
  const Sum cutoff = aim_.cutoff(incumbents_);
  const Sum bound = std::max(Sum(pass.walk.bound()), cutoff);
  incumbents_.bound_by(aim_.problem.unscaled_above(bound.rounded_up()));
  const bool tells_progress = bound.rounded() < kInfinity && cutoff > aim_.floor;
  double closed = tells_progress ? root_.gap_to(bound) / gap() : 1;
  if (aim_.problem.original.has_units() && !incumbents_.empty()) {
    closed = root_.gap_to(Sum(aim_.problem.scaled(incumbents_.bound()))) /
             root_.gap_to(aim_.problem.scaled(incumbents_.best().value()));
  }
  pass.side_share = side_share(pass.seconds, closed);
}

}  // namespace coalix::detail
