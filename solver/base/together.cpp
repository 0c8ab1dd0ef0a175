#include "base/together.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>

#include "base/parallel.hpp"

namespace coalix::detail {

void run_together(Context& context, std::size_t count,
                  const std::function<void(std::size_t, Context&)>& job) {
  std::mutex mutex;
  std::condition_variable ended;
  std::size_t begun = 0;
  std::size_t done = 0;
  std::exception_ptr failure;
  // Runs without the lock, and keeps the first failure.
  const auto attempt = [&](std::unique_lock<std::mutex>& lock, const auto& work) {
    lock.unlock();
    std::exception_ptr own;
    try {
      work();
    } catch (...) {
      own = std::current_exception();
    }
    lock.lock();
    if (!failure) failure = own;
  };
  const auto poll = [&] { context.advance_blindly(); };

  share_work(static_cast<int>(std::min<std::size_t>(context.threads(), count)), [&] {
    const bool polls = on_calling_thread();
    Options own{.threads = 1};
    own.progress = [&](const Progress&) {
      std::unique_lock lock(mutex);
      if (polls && !failure) attempt(lock, poll);
      return !failure;
    };
    std::unique_lock lock(mutex);
    while (!failure && begun < count) {
      attempt(lock, [&, index = begun++] {
        Context alone(own);
        job(index, alone);
      });
      ++done;
    }
    ended.notify_all();
    while (polls && done < begun) {
      ended.wait_for(lock, std::chrono::milliseconds(10));
      if (!failure) attempt(lock, poll);
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace coalix::detail
