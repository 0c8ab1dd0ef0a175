#pragma once

#include <atomic>
#include <coalix/solve.hpp>
#include <memory>
#include <thread>

#include "base/context.hpp"
#include "model/source.hpp"
#include "model/wide_rules.hpp"

namespace coalix::detail {

inline Sense sense_of(const Options& options) {
  return options.minimize ? Sense::minimize : Sense::maximize;
}

/// The options' rules for a game of up to kMaskBits agents. Those that rule nothing out are
/// dropped.
Rules rules_of(const Options& options, int agents);

/// A game's values as one solve sees them: under its rules, and open to being stopped.
class RuledView {
 public:
  RuledView(const Source& source, const Rules& rules, Context& context);

  [[nodiscard]] const Source& source() const { return *source_; }

  /// For work on the caller's thread that no limit may cut short.
  void without_stops(auto work) {
    may_stop_ = false;
    work();
    may_stop_ = true;
  }

 private:
  void poll(Context& context);

  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Status> stop_ = Status::optimal;
  bool may_stop_ = true;
  const Source* source_;
  std::unique_ptr<const Source> watched_;
  std::unique_ptr<const Source> ruled_;
};

}  // namespace coalix::detail
