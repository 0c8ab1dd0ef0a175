// What a call has done so far, as named entries, from which a later call can go on.
//
// A resumed call starts from the top like any other. Before each long step it asks for that step's
// entry. A name says all that the step depends on, mostly by a digest, so an entry is either true
// of the step or is not found.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/ranks.hpp"
#include "base/stopwatch.hpp"

namespace coalix::detail {

/// "kind/digest of the inputs".
std::string entry_name(std::string_view kind, const auto&... inputs) {
  return fmt::format("{}/{:016x}", kind, digest_of(inputs...));
}

/// A LiveEntry throws this if its state cannot be had just now.
struct SaveLater : std::exception {};

/// All ranks make the same calls, but only the leader holds the entries and saves them. Until it is
/// opened, and outside any Chapter, it finds nothing and keeps nothing.
class Checkpoint {
 public:
  struct Entry {
    std::string_view bytes;
    std::shared_ptr<const void> owner;

    static Entry holding(std::string bytes);
  };
  using Entries = std::map<std::string, Entry>;

  /// Saves all of these or nothing. Throws Error.
  using Store = std::function<void(const std::map<std::string, Write>&)>;

  /// Collective. The leader has the entries of an earlier call, if there was one.
  void open(Entries saved, Store store, double interval, Ranks& ranks);

  [[nodiscard]] bool is_open() const { return ranks_ != nullptr; }
  [[nodiscard]] bool is_on() const { return is_open() && !chapter_.empty(); }
  [[nodiscard]] double interval() const { return interval_; }

  /// Whether the earlier call left this entry, and it is yet to be recalled.
  [[nodiscard]] bool has(const std::string& name) const {
    return is_on() && unread_.contains(chapter_ + name);
  }

  /// Such an entry. To read it is collective.
  std::optional<Reader> recall(const std::string& name);

  void keep(const std::string& name, const Write& write);

  /// Drops the entries whose names start with `prefix`, unless they start with `spared`.
  void forget(const std::string& prefix, const std::optional<std::string>& spared = {});

  /// A failure leaves the last file as it was, and the work goes on.
  void save();
  void save_if_due();

  /// For a stop that every rank comes to by itself. Those with an errand stay until it is saved.
  void save_before_all_leave(Ranks& ranks);

  /// Saves for the last time.
  void close();

  /// Why the last attempt to save failed, if it did.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

 private:
  friend class Chapter;
  friend class LiveEntry;

  Ranks* ranks_ = nullptr;
  Store store_;
  double interval_ = 0;
  Stopwatch since_saved_;
  double pause_ = 0;
  std::string chapter_;
  Entries kept_;
  /// The sizes of the earlier call's entries, on all ranks.
  std::map<std::string, std::uint64_t> unread_;
  std::map<std::string, Write> live_;
  std::optional<std::string> failure_;
};

/// While it lives, the names of entries belong to this problem.
class Chapter {
 public:
  Chapter(Checkpoint& checkpoint, const std::string& name)
      : checkpoint_(checkpoint), outer_(std::exchange(checkpoint.chapter_, name + '/')) {}
  Chapter(const Chapter&) = delete;
  Chapter& operator=(const Chapter&) = delete;
  ~Chapter() { checkpoint_.chapter_ = std::move(outer_); }

 private:
  Checkpoint& checkpoint_;
  std::string outer_;
};

/// While it lives, each save has it write an entry. That can be at any poll.
class LiveEntry {
 public:
  LiveEntry(Checkpoint& checkpoint, const std::string& name, Write write);
  LiveEntry(const LiveEntry&) = delete;
  LiveEntry& operator=(const LiveEntry&) = delete;
  ~LiveEntry() { checkpoint_.live_.erase(name_); }

 private:
  Checkpoint& checkpoint_;
  std::string name_;
};

}  // namespace coalix::detail
