// Each thread that solves has its own pool of helpers, which sleep between solves.
#pragma once

#include <functional>

namespace coalix::detail {

constexpr int kMaxThreads = 1024;

/// The cores that this process may use: those of its affinity mask, within its container's quota.
int machine_cores();

/// One for each of those, or fewer if OMP_NUM_THREADS says so, as schedulers and joblib do.
int default_threads();

/// The number of threads that the option stands for. Throws InputError if it is out of range.
int choose_threads(int wanted);

/// Calls `work` on this thread, and on any helpers that arrive before the first call returns, up to
/// `threads` in all. So each call must take pieces until none is left, and must not throw.
///
/// Nobody waits for a helper that the system is slow to run or has refused to start.
void share_work(int threads, const std::function<void()>& work);

/// Within shared work: 0 on the calling thread, and a number below `threads` on each helper.
int thread_number();

}  // namespace coalix::detail
