#include "sparse/tree/spread_expander.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/checkpoint.hpp"
#include "sparse/tree/open_nodes.hpp"

namespace coalix::detail {
namespace {

/// A handle is one word: the index of its place.
std::vector<NodeWord> handles_of(std::span<NodeWord* const> nodes) {
  std::vector<NodeWord> handles(nodes.size());
  std::ranges::transform(nodes, handles.begin(), [](const NodeWord* node) { return *node; });
  return handles;
}

class SpreadExpander final : public Expander {
 public:
  SpreadExpander(Digest tree, std::size_t words, std::unique_ptr<Expander> own, Device device,
                 Ranks& ranks)
      : own_(std::move(own)),
        words_(words),
        pool_(*own_, words),
        ranks_(ranks),
        width_(static_cast<std::size_t>(ranks.least(static_cast<double>(own_->width())))),
        grain_(device == Device::gpu ? width_ : 1) {
    ranks.agree(tree);
    ranks.errand = {tree, [this] { send_to_leader({}, nullptr); }};
  }
  SpreadExpander(const SpreadExpander&) = delete;
  SpreadExpander& operator=(const SpreadExpander&) = delete;
  ~SpreadExpander() override { ranks_.errand = {}; }

  [[nodiscard]] std::size_t width() const override { return width_; }

  [[nodiscard]] std::size_t spacing(std::size_t /*words*/) const override { return 1; }

  Buffer<NodeWord> allocate(std::size_t words) override {
    Buffer<NodeWord> handles = allocate_host<NodeWord>(words);
    std::iota(handles.get(), handles.get() + words, static_cast<NodeWord>(places_.size()));
    places_.resize(places_.size() + words);
    return handles;
  }

  void write(std::span<const NodeWord> words, std::span<NodeWord* const> nodes) override {
    ++ranks_.errand.topic;
    place(handles_of(nodes), words, [this](NodeWord handle) { return handle % ranks_.size(); });
  }

  std::vector<NodeWord> read(std::span<NodeWord* const> nodes, std::size_t /*words*/) override {
    return gather_nodes(handles_of(nodes));
  }

  void save(std::span<NodeWord* const> nodes, std::size_t /*words*/, Writer& writer) override {
    if (nodes.empty()) return;
    if (!ranks_.summon(ranks_.errand.topic)) throw SaveLater();
    send_to_leader(handles_of(nodes), &writer);
  }

  std::span<const NodeOutcome> expand(std::span<const NodeTask> tasks,
                                      const Effort& effort) override {
    balance(tasks);
    ++ranks_.errand.topic;
    std::vector<NodeWord> handles;
    std::vector<NodeTask> own_tasks;
    for (const NodeTask& task : tasks) {
      const Place at = places_[handles.emplace_back(*task.node)];
      NodeWord* const spare = task.spare != nullptr ? settle(*task.spare, at.rank) : nullptr;
      if (at.rank == ranks_.rank()) own_tasks.push_back({at.words, spare});
    }
    outcomes_ = gather(handles, 1, own_->expand(own_tasks, effort));
    return outcomes_;
  }

 private:
  /// Who holds a node, and where if that is this rank.
  struct Place {
    int rank = -1;
    NodeWord* words = nullptr;
  };

  /// Makes room for a node at a rank. Returns that room if it is here.
  NodeWord* settle(NodeWord handle, int rank) {
    Place& place = places_[handle];
    if (place.rank != rank) {
      if (place.words != nullptr) pool_.give_back(place.words);
      place = {rank, rank == ranks_.rank() ? pool_.take() : nullptr};
    }
    return place.words;
  }

  /// Puts each of these nodes at the rank that `choose` gives for its handle.
  void place(std::span<const NodeWord> handles, std::span<const NodeWord> words, auto choose) {
    std::vector<NodeWord> own_words;
    std::vector<NodeWord*> own_nodes;
    for (std::size_t k = 0; k < handles.size(); ++k) {
      if (NodeWord* const here = settle(handles[k], choose(handles[k]))) {
        own_nodes.push_back(here);
        std::ranges::copy(words.subspan(k * words_, words_), std::back_inserter(own_words));
      }
    }
    own_->write(own_words, own_nodes);
  }

  /// So many items for each of the nodes in turn, given those of this rank's own.
  template <class T>
  std::vector<T> gather(std::span<const NodeWord> handles, std::size_t each,
                        std::span<const T> own) {
    std::vector<std::uint64_t> cuts(ranks_.size() + 1);
    for (const NodeWord handle : handles) cuts[places_[handle].rank + 1] += each;
    std::partial_sum(cuts.begin(), cuts.end(), cuts.begin());
    std::vector<T> by_rank(cuts.back());
    std::ranges::copy(own, by_rank.data() + cuts[ranks_.rank()]);
    ranks_.exchange_items(by_rank.data(), cuts);
    std::vector<T> in_turn;
    in_turn.reserve(by_rank.size());
    for (const NodeWord handle : handles) {
      const T* const first = by_rank.data() + (cuts[places_[handle].rank] += each) - each;
      in_turn.insert(in_turn.end(), first, first + each);
    }
    return in_turn;
  }

  std::vector<NodeWord> gather_nodes(std::span<const NodeWord> handles) {
    std::vector<NodeWord*> own;
    for (const NodeWord handle : handles) {
      if (places_[handle].words != nullptr) own.push_back(places_[handle].words);
    }
    return gather<NodeWord>(handles, words_, own_->read(own, words_));
  }

  /// It exchanges even if nothing moves, so no rank changes a node before all have come.
  void balance(std::span<const NodeTask> tasks) {
    const std::size_t of_all = grain_ * ranks_.size();
    const std::size_t share = (tasks.size() + of_all - 1) / of_all * grain_;
    std::vector<std::size_t> loads(ranks_.size());
    std::vector<NodeWord> leaving;
    for (const NodeTask& task : tasks) {
      if (++loads[places_[*task.node].rank] > share) leaving.push_back(*task.node);
    }
    const auto least_loaded = [&](NodeWord /*handle*/) {
      const auto least = std::ranges::min_element(loads);
      ++*least;
      return static_cast<int>(least - loads.begin());
    };
    if (leaving.empty()) ranks_.agree(0);
    for_each_block_of(std::span(leaving), words_, [&](std::span<const NodeWord> some) {
      place(some, gather_nodes(some), least_loaded);
    });
  }

  /// The leader has the handles and the writer. If that fails, the others are still seen through.
  void send_to_leader(std::vector<NodeWord> handles, Writer* writer) {
    const std::string list = ranks_.broadcast(bytes_by([&](Writer& out) { out(handles); }));
    Reader{list}(handles);
    std::exception_ptr failure;
    for_each_block_of(std::span(handles), words_, [&](std::span<const NodeWord> some) {
      const std::vector<NodeWord> nodes = gather_nodes(some);
      try {
        if (writer != nullptr && !failure) writer->array(nodes.data(), nodes.size());
      } catch (...) {
        failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  std::unique_ptr<Expander> own_;
  std::size_t words_;
  NodePool pool_;
  /// The topic of its errand rises with each change of the nodes.
  Ranks& ranks_;
  std::size_t width_;
  /// Fewer tasks take a rank as long as so many.
  std::size_t grain_;
  std::vector<Place> places_;
  std::vector<NodeOutcome> outcomes_;
};

}  // namespace

std::unique_ptr<Expander> spread_expander(const AnyTree& tree, std::unique_ptr<Expander> own,
                                          Device device, Ranks& ranks) {
  const int words = std::visit([](const auto& any) { return any.node_words(); }, tree);
  return std::make_unique<SpreadExpander>(digest_of_tree(tree), words, std::move(own), device,
                                          ranks);
}

}  // namespace coalix::detail
