#include "base/threads.hpp"

#include <fmt/format.h>
#include <hwy/cache_control.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <coalix/error.hpp>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "base/control_groups.hpp"
#include "base/memory.hpp"
#include "base/stopwatch.hpp"

namespace coalix::detail {
namespace {

/// About what it takes to fall asleep and be woken. To spin for longer would keep a busy core from
/// the very thread that is awaited.
constexpr double kSpinSeconds = 1e-4;

/// Where threads wait for a condition on atomics: they spin for a moment, and then sleep.
class WaitQueue {
 public:
  template <class Condition>
  void wait_until(Condition condition) {
    for (const Stopwatch watch; watch.seconds() < kSpinSeconds; hwy::Pause()) {
      if (condition()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    bell_.wait(lock, condition);
    --sleepers_;
  }

  /// Call once the condition holds.
  void wake(int count) {
    if (sleepers_ == 0) return;
    std::unique_lock(mutex_).unlock();  // whoever found it false is now asleep
    if (count >= sleepers_) {
      bell_.notify_all();
      return;
    }
    for (int i = 0; i < count; ++i) bell_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable bell_;
  std::atomic<int> sleepers_ = 0;
};

class ThreadPool;

struct ThisThread {
  ThisThread() = default;
  ThisThread(const ThisThread&) = delete;
  ThisThread& operator=(const ThisThread&) = delete;
  ~ThisThread();

  std::unique_ptr<ThreadPool> pool;
  bool is_sharing = false;
  int number = 0;
};

ThisThread& this_thread() {
  thread_local ThisThread state;
  return state;
}

class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  ~ThreadPool() {
    closing_ = true;
    idle_.wake(kMaxThreads);
    for (std::thread& helper : helpers_) helper.join();
  }

  void share(int helpers, const std::function<void()>& work) {
    hire(helpers);
    work_ = &work;
    const int seats = std::min(helpers, static_cast<int>(helpers_.size()));
    table_ = seats;
    idle_.wake(seats);
    work();
    table_ &= ~kSeats;
    done_.wait_until([this] { return table_ == 0; });
  }

 private:
  /// The table's low bits count the free seats, and its high ones the helpers at work. They are one
  /// word, so that a helper is awaited just if it has taken a seat.
  static constexpr std::uint32_t kAtWork = 1 << 16;
  static constexpr std::uint32_t kSeats = kAtWork - 1;

  void hire(int wanted) {
    if (wanted <= asked_) return;
    const int more = wanted - std::exchange(asked_, wanted);
    try {
      const double count = std::min<double>(more, room_for_threads());
      for (int i = 0; i < count; ++i) helpers_.emplace_back([this] { serve(); });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the others do their share
    }
  }

  void serve() {
    this_thread().is_sharing = true;
    while (!closing_) {
      idle_.wait_until([this] { return closing_ || (table_ & kSeats) != 0; });
      std::uint32_t seen = table_;
      if ((seen & kSeats) == 0 || !table_.compare_exchange_strong(seen, seen + kAtWork - 1)) {
        continue;
      }
      this_thread().number = static_cast<int>(seen & kSeats);
      (*work_)();
      table_ &= ~kSeats;
      if (table_.fetch_sub(kAtWork) == kAtWork) done_.wake(1);
    }
  }

  std::atomic<std::uint32_t> table_ = 0;
  std::atomic<bool> closing_ = false;
  const std::function<void()>* work_ = nullptr;
  WaitQueue idle_;
  WaitQueue done_;
  int asked_ = 0;
  std::vector<std::thread> helpers_;
};

/// If a callback exits the program, the helpers are still at work, and are left to end with it.
ThisThread::~ThisThread() {
  if (is_sharing) std::ignore = pool.release();
}

/// A child inherits no helpers, so they end before a fork. The next shared work starts new ones.
void end_helpers() {
  if (!this_thread().is_sharing) this_thread().pool.reset();
}

}  // namespace

int machine_cores() {
  static const double quota = ControlGroups().cores();
  cpu_set_t mask;
  const double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                           ? CPU_COUNT(&mask)
                           : std::thread::hardware_concurrency();
  return static_cast<int>(std::clamp<double>(std::min(cores, std::ceil(quota)), 1, kMaxThreads));
}

int default_threads() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long most = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  return most > 0 ? static_cast<int>(std::min<long>(most, machine_cores())) : machine_cores();
}

int choose_threads(int wanted) {
  if (wanted < 0 || wanted > kMaxThreads) {
    throw InputError(fmt::format("the number of threads must be from 0 to {}", kMaxThreads));
  }
  return wanted > 0 ? wanted : default_threads();
}

void share_work(int threads, const std::function<void()>& work) {
  ThisThread& self = this_thread();
  const int outer_number = std::exchange(self.number, 0);
  if (threads > 1 && !self.is_sharing) {
    [[maybe_unused]] static const int registered = pthread_atfork(end_helpers, nullptr, nullptr);
    if (!self.pool) self.pool = std::make_unique<ThreadPool>();
    self.is_sharing = true;
    self.pool->share(threads - 1, work);
    self.is_sharing = false;
  } else {
    work();
  }
  self.number = outer_number;
}

int thread_number() { return this_thread().number; }

}  // namespace coalix::detail
