// The threads and the memory that a solve takes from its machine.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <thread>

#include "base/control_groups.hpp"
#include "base/memory.hpp"
#include "base/threads.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"

namespace coalix::test {
namespace {

/// Runs it in a forked process, which is killed if it hangs.
bool holds_in_child(const std::function<bool()>& condition) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    std::_Exit(condition() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

/// One game for our own threads, and one for HiGHS's.
Values optima_with_threads() {
  return {
      solve(generate("uniform", 18), {.method = Method::dp, .device = Device::cpu, .threads = 4})
          .value,
      solve(Game::from_list(kWide, tangle(kWide, 130)), {.threads = 4}).value};
}

detail::ControlGroups groups_with(const std::vector<std::pair<std::string, std::string>>& files,
                                  const Folder& root) {
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text);
  }
  return detail::ControlGroups(root.path());
}

TEST_CASE("Shared work is done once, by threads with numbers of their own, nested or not") {
  for (int round = 0; round < 2000; ++round) {
    const int threads = 1 + round % 5;
    std::atomic<int> next = 0;
    std::atomic<int> done = 0;
    std::array<std::atomic<int>, 5> calls{};
    detail::share_work(threads, [&] {
      ++calls.at(detail::thread_number());
      while (next++ < 100) detail::share_work(threads, [&] { ++done; });
    });
    REQUIRE(done == 100);
    REQUIRE(calls[0] == 1);
    for (int i = 1; i < 5; ++i) REQUIRE(calls.at(i) <= (i < threads ? 1 : 0));
  }
}

TEST_CASE("Helpers do take part") {
  std::atomic<int> present = 0;
  detail::share_work(3, [&] {
    ++present;
    for (const detail::Stopwatch watch; present < 3 && watch.seconds() < 60;) {
      std::this_thread::yield();
    }
  });
  CHECK(present == 3);
}

TEST_CASE("A program that forks after a solve can solve again, in the child and the parent") {
  const Values optima = optima_with_threads();
  CHECK(holds_in_child([&] { return optima_with_threads() == optima; }));
  CHECK(optima_with_threads() == optima);
}

TEST_CASE("A solve needs no thread but its own") {
  const Values optima = optima_with_threads();
  CHECK(holds_in_child([&] {
    // No system has room for such a stack.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{1} << 60);
    pthread_setattr_default_np(&attributes);
    try {
      std::thread([] {}).join();
      return false;
    } catch (const std::system_error&) {
      return optima_with_threads() == optima;
    }
  }));
}

TEST_CASE("The limits of cgroup v2 are the least of a group and those above it") {
  const Folder root;
  const detail::ControlGroups groups =
      groups_with({{"proc/self/cgroup", "0::/job/step\n"},
                   {"sys/fs/cgroup/job/cpu.max", "150000 100000\n"},
                   {"sys/fs/cgroup/job/memory.max", "9000\n"},
                   {"sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 7000\n"},
                   {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
                   {"sys/fs/cgroup/job/step/memory.max", "max\n"}},
                  root);
  CHECK(groups.cores() == 1.5);
  CHECK(groups.free_bytes() == 8000);
}

TEST_CASE("The limits of cgroup v1 are found where a container mounts its own group") {
  const Folder root;
  const detail::ControlGroups groups =
      groups_with({{"proc/self/cgroup", "5:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n"},
                   {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n"},
                   {"sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 2000\n"}},
                  root);
  CHECK(groups.cores() == 4);
  CHECK(groups.free_bytes() == 7000);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  CHECK(groups.cores() == detail::kInfinity);
}

TEST_CASE(
    "Work that grows is stopped before the memory is gone, and work that does not is let be") {
  detail::MemoryWatch growing;
  for (const double room : {4e9, 3e9, 2e9, 1e9, 0.9e9}) CHECK_NOTHROW(growing.note(room));
  CHECK_THROWS_AS(growing.note(0.2e9), std::bad_alloc);
  detail::MemoryWatch steady;
  for (const double room : {1e6, 1e6, 2e6}) CHECK_NOTHROW(steady.note(room));
}

}  // namespace
}  // namespace coalix::test
