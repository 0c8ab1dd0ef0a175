#include "sparse/tree/tree_walk.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace coalix::detail {
namespace {

/// The incumbents themselves may be found again, and so many others.
constexpr std::size_t kMostFalseFinds = 1000;

/// On the CPU, batches start so narrow, and widen by as much for each dive that could have ended.
constexpr std::size_t kLeastWidth = 8;

/// On one core, which may be all that the user allows. No stop is heard within a batch.
constexpr double kLongestBatch = 0.2;

/// How many cores an H100 is worth with a full batch. A smaller one takes as long.
constexpr double kGpuCores = 180;

/// A long walk takes batches for several devices, as many as it has visited this many batches for.
/// It does so with one device too, and so repeats on any number.
constexpr double kBatchesPerDevice = 8192;
constexpr double kMostDevices = 64;

/// What it takes to hand out a task and take it back.
constexpr double kSecondsPerTask = 3e-8;

}  // namespace

TreeWalk::TreeWalk(const Aim& aim, const TreeForm& form, const Relaxation& relaxation,
                   TreeSite site, Incumbents& incumbents)
    : aim_(aim),
      form_(form),
      incumbents_(incumbents),
      site_(std::move(site)),
      bar_(form.grid.bar_for(aim.cutoff(incumbents))),
      pool_(*site_.expander, form.root.size()),
      open_(bar_, form.grid.bar_for(relaxation.duals.total)),
      depth_(1 + static_cast<std::size_t>(relaxation.columns_taken())) {
  NodeWord* const root = pool_.take();
  site_.expander->write(form.root, {&root, 1});
  open_.stack({root, kInfinity});
}

bool TreeWalk::is_blurred() const { return false_finds_ > kMostFalseFinds + incumbents_.top(); }

Work TreeWalk::advance() {
  bar_ = form_.grid.bar_for(aim_.cutoff(incumbents_));
  fill_batch();
  if (tasks_.empty()) return {};
  const int steps = form_.steps(site_.device);
  const std::span<const NodeOutcome> outcomes = site_.expander->expand(tasks_, {bar_, steps});
  const bool is_best_first = !form_.is_self_contained() && bytes_in_use() < site_.ample_bytes;
  for (std::size_t k = tasks_.size(); k-- > 0;) {
    if (outcomes[k].found > bar_) offer(tasks_[k].node);
    keep({tasks_[k].node, std::min(bounds_[k], outcomes[k].node)}, !is_best_first);
    if (tasks_[k].spare == nullptr) continue;
    keep({tasks_[k].spare, std::min(bounds_[k], outcomes[k].spare)}, true);
  }
  visits_ += tasks_.size();
  const auto count = static_cast<double>(tasks_.size());
  const double each = steps * form_.seconds_per_step();
  if (site_.device == Device::cpu) {
    return {kSecondsPerTask * count, each * std::max<double>(count, kLeastWidth)};
  }
  const auto width = static_cast<double>(site_.expander->width());
  return {kSecondsPerTask * count + each * width * std::ceil(count / width) / kGpuCores};
}

std::size_t TreeWalk::batch_width() const {
  const bool on_cpu = site_.device == Device::cpu;
  const double timely = kLongestBatch * (on_cpu ? 1 : kGpuCores) /
                        (form_.steps(site_.device) * form_.seconds_per_step());
  // Depth first, each dive of a batch leaves a node at each level.
  const double roomy = 4 * site_.ample_bytes / (static_cast<double>(depth_) * pool_.node_bytes());
  const std::size_t of_device = site_.expander->width();
  const double wanted = std::min({static_cast<double>(visits_) / kBatchesPerDevice, timely, roomy});
  const std::size_t width =
      of_device * static_cast<std::size_t>(
                      std::clamp(wanted / static_cast<double>(of_device), 1.0, kMostDevices));
  if (!on_cpu || form_.is_self_contained()) return width;
  const std::size_t diving = kLeastWidth * (1 + visits_ / (kLeastWidth * depth_));
  return static_cast<std::size_t>(
      std::min(static_cast<double>(std::min(width, diving)), kLeastWidth + timely));
}

void TreeWalk::fill_batch() {
  const std::size_t width = batch_width();
  const bool splits = !form_.is_self_contained() || open_.size() < 2 * width;
  tasks_.clear();
  bounds_.clear();
  while (!is_done() && tasks_.size() < width &&
         (tasks_.empty() || bytes_in_use() < site_.most_bytes)) {
    const OpenNode node = open_.pop();
    if (node.bound <= bar_) {
      pool_.give_back(node.words);
      continue;
    }
    tasks_.push_back({node.words, splits ? pool_.take() : nullptr});
    bounds_.push_back(node.bound);
  }
}

void TreeWalk::write(Writer& writer) const {
  writer(visits_, false_finds_);
  for (const std::vector<OpenNode>& nodes : {open_.stacked(), open_.queued()}) {
    std::vector<NodeWord*> places(nodes.size());
    std::ranges::transform(nodes, places.begin(), &OpenNode::words);
    writer(nodes | std::views::transform(&OpenNode::bound));
    site_.expander->save(places, form_.root.size(), writer);
  }
}

void TreeWalk::read(Reader& reader) {
  reader(visits_, false_finds_);
  pool_.give_back(open_.pop().words);
  for (const bool goes_first : {true, false}) {
    const auto bounds = reader.take<std::vector<double>>();
    for_each_block_of(std::span(bounds), form_.root.size(), [&](std::span<const double> some) {
      std::vector<NodeWord> words(some.size() * form_.root.size());
      reader.array(words.data(), words.size());
      std::vector<NodeWord*> nodes(some.size());
      std::ranges::generate(nodes, [this] { return pool_.take(); });
      site_.expander->write(words, nodes);
      for (std::size_t k = 0; k < some.size(); ++k) keep({nodes[k], some[k]}, goes_first);
    });
  }
}

void TreeWalk::offer(NodeWord* node) {
  Solution solution =
      aim_.problem.original.found(form_.taken(site_.expander->read({&node, 1}, form_.root.size())));
  if (aim_.problem.scaled(solution.value()) <= aim_.cutoff(incumbents_)) ++false_finds_;
  incumbents_.offer(std::move(solution));
  bar_ = form_.grid.bar_for(aim_.cutoff(incumbents_));
}

void TreeWalk::keep(OpenNode node, bool goes_first) {
  if (node.bound <= bar_) {
    pool_.give_back(node.words);
  } else if (goes_first) {
    open_.stack(node);
  } else {
    open_.queue(node);
  }
}

}  // namespace coalix::detail
