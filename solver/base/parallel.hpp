#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

#include "base/threads.hpp"

namespace coalix::detail {

/// Calls visit(index, state) for each index below `count`, in rising order on each thread. A
/// thread's state comes from start(), and goes to finish(state), which runs on one at a time.
/// If a call throws, the threads stop early and the exception is thrown again.
template <class Start, class Visit, class Finish>
void parallel_for(std::uint64_t count, int threads, std::uint64_t claim, Start start, Visit visit,
                  Finish finish) {
  std::atomic<std::uint64_t> next = 0;
  std::exception_ptr failure;
  std::mutex finishing;
  const auto work = [&] {
    try {
      auto state = start();
      for (std::uint64_t first = 0; (first = next.fetch_add(claim)) < count;) {
        for (std::uint64_t i = first; i < first + claim && i < count; ++i) visit(i, state);
      }
      const std::scoped_lock lock(finishing);
      finish(state);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(finishing);
      if (!failure) failure = std::current_exception();
    }
  };
  const std::uint64_t claims = (count + claim - 1) / claim;
  share_work(static_cast<int>(std::min<std::uint64_t>(threads, claims)), std::cref(work));
  if (failure) std::rethrow_exception(failure);
}

/// The same with no state.
template <class Visit>
void parallel_for(std::uint64_t count, int threads, Visit visit, std::uint64_t claim = 1) {
  parallel_for(
      count, threads, claim, [] { return 0; }, [&](std::uint64_t i, int) { visit(i); }, [](int) {});
}

/// Whether this thread of a parallel_for is the one that called it, and so may use the Context.
inline bool on_calling_thread() { return thread_number() == 0; }

}  // namespace coalix::detail
