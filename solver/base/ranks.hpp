// The processes that share one call, such as those of an MPI job. Mostly there is just one.
//
// Every rank runs the whole solve. Choices go by counted work, so all make the same ones, and come
// to each long step together. There each does its portion, and they exchange what they found. What
// differs among machines, such as free memory, is agreed before any choice rests on it. Only the
// first rank, the leader, heeds the clock: it alone stops the run, saves it and reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/threads.hpp"

namespace coalix::detail {

/// This class is a process that works alone. All ranks must make the calls that are marked
/// collective, in the same order. Those throw if a rank has failed, or the leader has ended.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  static Ranks& alone();

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int size() const { return 1; }
  [[nodiscard]] bool leads() const { return rank() == 0; }

  /// A number for this rank's machine.
  [[nodiscard]] virtual std::uint64_t host() const { return 0; }

  /// What plans go by: the cores that one process would have in the leader's place.
  [[nodiscard]] virtual int cores() const { return machine_cores(); }

  /// Collective. Rank r has filled `all` from cuts[r] to cuts[r + 1], and gets the rest. Ranks that
  /// differ in the cuts or the topic are out of step, which is an error.
  virtual void exchange(std::byte* /*all*/, std::span<const std::uint64_t> /*cuts*/,
                        Digest /*topic*/) {}

  /// The leader calls the others from wherever they are to their errand, and then does its own part
  /// of that. Returns false, and nothing is done, unless all have an errand with this topic.
  virtual bool summon(Digest /*topic*/) { return true; }

  struct Errand {
    Digest topic = 0;
    std::function<void()> run = {};
  };
  Errand errand;

  /// Cuts that give each rank an equal part of so many things.
  [[nodiscard]] std::vector<std::uint64_t> equal_cuts(std::uint64_t count) const;

  /// The rest are collective. This one makes sure that all are at the same work.
  void agree(Digest topic);

  /// The same as `exchange`, with cuts that count items.
  template <Plain T>
  void exchange_items(T* all, std::vector<std::uint64_t> cuts, Digest topic = 0) {
    for (std::uint64_t& cut : cuts) cut *= sizeof(T);
    exchange(reinterpret_cast<std::byte*>(all), cuts, topic);
  }

  /// Each rank's, in their order.
  template <class T>
  std::vector<T> gather(T own, Digest topic = 0) {
    std::vector<T> all(size());
    all[rank()] = std::move(own);
    if constexpr (Plain<T>) {
      exchange_items(all.data(), equal_cuts(size()), topic);
    } else {
      share_dealt(std::span(all));
    }
    return all;
  }

  /// Item i is known to rank i mod size, and becomes known to all.
  template <class T>
  void share_dealt(std::span<T> items) {
    if (size() == 1) return;
    const auto of_rank = [&](std::size_t first, auto& archive) {
      for (std::size_t i = first; i < items.size(); i += size()) archive(items[i]);
    };
    share([&](Writer& writer) { of_rank(rank(), writer); },
          [&](int other, Reader& reader) { of_rank(other, reader); });
  }

  /// Calls `read` with what each other rank has written.
  void share(const Write& write, const std::function<void(int rank, Reader&)>& read);

  /// The leader's.
  std::string broadcast(std::string bytes);

  double least(double own);

  /// The least that any rank can take, if those with the same `place` share what is free there.
  double room(double free, std::uint64_t place);
};

}  // namespace coalix::detail
