#include "model/callable.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

namespace coalix::detail {
namespace {

class CallableSource final : public Source {
 public:
  CallableSource(int agents, Game::Callable function, std::function<void()> poll = {})
      : Source(agents), function_(std::move(function)), poll_(std::move(poll)) {}

  [[nodiscard]] bool is_costly() const override { return true; }

  [[nodiscard]] std::unique_ptr<const Source> watched(
      const std::function<void()>& poll) const override {
    // One that is watched already keeps its values for those that watch it.
    const auto kept = [this](std::span<const int> members) {
      return value_of(members, Sense::maximize);
    };
    return std::make_unique<CallableSource>(agents(), poll_ ? kept : function_, poll);
  }

  [[nodiscard]] double value_of(std::span<const int> members, Sense sense) const override {
    if (members.empty()) return 0;
    if (!poll_) return sign_of(sense) * function_(members);
    Fingerprint print;
    for (const int agent : members) {
      print = {scramble(print.first + agent + 1), scramble(print.second ^ ~Mask(agent))};
    }
    auto known = values_.find(print);
    if (known == values_.end()) {
      poll_();
      known = values_.emplace(print, function_(members)).first;
    }
    return sign_of(sense) * known->second;
  }

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    for_each_coalition(cube, [&](std::uint64_t i, Mask coalition) {
      scratch[i] = value_of(members_of(coalition), sense);
    });
    return scratch;
  }

 private:
  /// With 128 bits, no two of the coalitions that memory holds can be expected to share one.
  using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;

  Game::Callable function_;
  std::function<void()> poll_;
  mutable boost::unordered_flat_map<Fingerprint, double> values_;
};

}  // namespace

std::shared_ptr<const Source> callable_source(int agents, Game::Callable function) {
  return std::make_shared<CallableSource>(agents, std::move(function));
}

}  // namespace coalix::detail
