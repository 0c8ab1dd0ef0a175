// Branch and bound on either tree and either device, a batch of nodes at a time.
//
// The child that takes a column goes on at once, so each batch is the tips of many dives. The other
// child waits its turn by its bound, which brings the bound down early. Once the waiting nodes fill
// their share of memory, it goes depth first, and then in narrower batches. Only the order of a
// batch decides anything, so a walk repeats on any number of threads.
#pragma once

#include "sparse/tree/form.hpp"
#include "sparse/tree/open_nodes.hpp"

namespace coalix::detail {

class TreeWalk {
 public:
  /// The form comes of the relaxation. The aim, the form and the incumbents must outlive it.
  TreeWalk(const Aim& aim, const TreeForm& form, const Relaxation& relaxation, TreeSite site,
           Incumbents& incumbents);

  [[nodiscard]] bool is_done() const { return open_.size() == 0; }

  /// Whether it keeps finding solutions that only the grid makes look better.
  [[nodiscard]] bool is_blurred() const;

  /// Works on one batch, and offers what that finds. Returns the work.
  Work advance();

  /// On the wanted solutions that it has not offered, in the scaled unit.
  [[nodiscard]] double bound() const { return form_.grid.worth_at_most(open_.bound()); }

  [[nodiscard]] std::size_t visits() const { return visits_; }
  [[nodiscard]] std::size_t open_nodes() const { return open_.size(); }

  /// Between two batches. Throws SaveLater.
  void write(Writer& writer) const;

  /// Before the first batch: goes on from what a walk of the same form has written, on any device.
  void read(Reader& reader);

 private:
  [[nodiscard]] double bytes_in_use() const {
    return static_cast<double>(pool_.in_use()) * pool_.node_bytes();
  }

  [[nodiscard]] std::size_t batch_width() const;
  void fill_batch();
  void offer(NodeWord* node);
  void keep(OpenNode node, bool goes_first);

  const Aim& aim_;
  const TreeForm& form_;
  Incumbents& incumbents_;
  TreeSite site_;
  double bar_;
  NodePool pool_;
  OpenNodes open_;
  /// About that of a dive.
  std::size_t depth_;
  std::vector<NodeTask> tasks_;
  /// Of the tasks' nodes.
  std::vector<double> bounds_;
  std::size_t visits_ = 0;
  std::size_t false_finds_ = 0;
};

}  // namespace coalix::detail
