#include "base/checkpoint.hpp"

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <new>
#include <vector>

#include "base/errors.hpp"

namespace coalix::detail {
namespace {

/// The work between two saves takes at least so many times as long as the first of them.
constexpr double kWorkPerSave = 40;

constexpr double kSecondsToRetry = 0.1;

/// The leader hands an entry to the others in blocks of this size.
constexpr std::size_t kBlockBytes = 1 << 24;

}  // namespace

Checkpoint::Entry Checkpoint::Entry::holding(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

void Checkpoint::open(Entries saved, Store store, double interval, Ranks& ranks) {
  std::vector<std::pair<std::string, std::uint64_t>> sizes;
  for (const auto& [name, entry] : saved) sizes.emplace_back(name, entry.bytes.size());
  const std::string index = ranks.broadcast(bytes_by([&](Writer& writer) { writer(sizes); }));
  Reader{index}(sizes);
  unread_ = {sizes.begin(), sizes.end()};
  kept_ = std::move(saved);
  if (ranks.leads()) store_ = std::move(store);
  ranks_ = &ranks;
  pause_ = interval_ = interval;
  since_saved_ = {};
}

std::optional<Reader> Checkpoint::recall(const std::string& name) {
  if (!has(name)) return std::nullopt;
  const std::uint64_t size = unread_.extract(chapter_ + name).mapped();
  Entry rest = ranks_->leads() ? kept_.at(chapter_ + name) : Entry{};
  return Reader(size, [&ranks = *ranks_, rest, block = std::string()]() mutable {
    const std::string_view own = rest.bytes.substr(0, kBlockBytes);
    rest.bytes.remove_prefix(own.size());
    return ranks.size() == 1 ? own : std::string_view(block = ranks.broadcast(std::string(own)));
  });
}

void Checkpoint::keep(const std::string& name, const Write& write) {
  if (!is_on()) return;
  unread_.erase(chapter_ + name);
  if (store_) kept_.insert_or_assign(chapter_ + name, Entry::holding(bytes_by(write)));
}

void Checkpoint::forget(const std::string& prefix, const std::optional<std::string>& spared) {
  if (!is_on()) return;
  const auto drop_from = [&, start = chapter_ + prefix](auto& map) {
    for (auto entry = map.lower_bound(start);
         entry != map.end() && entry->first.starts_with(start);) {
      const bool stays = spared && entry->first.starts_with(chapter_ + *spared);
      entry = stays ? std::next(entry) : map.erase(entry);
    }
  };
  drop_from(kept_);
  drop_from(unread_);
}

void Checkpoint::save() {
  if (!store_) return;
  // A poll on the way finds nothing to save with.
  Store store = std::exchange(store_, nullptr);
  const boost::scope::scope_exit put_back([&] { store_ = std::move(store); });
  const Stopwatch watch;
  try {
    std::map<std::string, Write> contents = live_;
    for (const auto& [name, entry] : kept_) {
      const std::string_view bytes = entry.bytes;
      contents.try_emplace(
          name, Write([bytes](Writer& writer) { writer.array(bytes.data(), bytes.size()); }));
    }
    store(contents);
    failure_.reset();
  } catch (const SaveLater&) {
    failure_ = "the other ranks had moved on";
    pause_ = kSecondsToRetry;
    since_saved_ = {};
    return;
  } catch (const std::bad_alloc&) {
    failure_ = "memory ran out";
  } catch (const InputError& error) {
    failure_ = error.what();
  }
  pause_ = std::max(interval_, kWorkPerSave * watch.seconds());
  since_saved_ = {};
}

void Checkpoint::save_if_due() {
  if (store_ && since_saved_.seconds() >= pause_) save();
}

void Checkpoint::save_before_all_leave(Ranks& ranks) {
  save();
  if (is_open() && ranks.errand.run) ranks.agree(digest_of(chapter_));
}

void Checkpoint::close() {
  save();
  store_ = nullptr;
}

LiveEntry::LiveEntry(Checkpoint& checkpoint, const std::string& name, Write write)
    : checkpoint_(checkpoint), name_(checkpoint.chapter_ + name) {
  if (!checkpoint.is_on()) return;
  checkpoint.kept_.erase(name_);
  checkpoint.live_.insert_or_assign(name_, std::move(write));
}

}  // namespace coalix::detail
