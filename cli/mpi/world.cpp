#include "mpi/world.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <coalix/error.hpp>
#include <thread>
#include <vector>

#include "base/control_groups.hpp"
#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "commands.hpp"

namespace coalix::cli {
namespace {

constexpr int kLeader = 0;

/// The only messages that are not collective. Neither has any content.
constexpr int kCallTag = 1;
constexpr int kPleaTag = 2;

constexpr std::string_view kOutOfStep =
    "the ranks are out of step; give all the same program, options and kind of device";

/// MPI counts in ints.
constexpr std::uint64_t kMostBytesAtOnce = 1 << 30;

/// MPI's own waits keep a core busy, which another rank may need. After a while this one sleeps.
void await(
    std::span<MPI_Request> requests, bool may_sleep,
    const std::function<void()>& meanwhile = [] {}) {
  constexpr double kSecondsAwake = 0.002;
  for (const detail::Stopwatch watch;; meanwhile()) {
    int are_done = 0;
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &are_done, MPI_STATUSES_IGNORE);
    if (are_done != 0) return;
    if (may_sleep && watch.seconds() > kSecondsAwake) {
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(watch.seconds() / 256, 1e-3)));
    } else {
      std::this_thread::yield();
    }
  }
}

bool has_message(int source, int tag) {
  int is_there = 0;
  MPI_Iprobe(source, tag, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
  return is_there != 0;
}

void take_message(int source, int tag) {
  MPI_Recv(nullptr, 0, MPI_BYTE, source, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/// In rounds, each of which gathers the parts that lie in one window of the bytes.
void gather_in_place(std::byte* all, std::span<const std::uint64_t> cuts) {
  const std::size_t ranks = cuts.size() - 1;
  for (std::uint64_t begin = cuts.front(); begin < cuts.back(); begin += kMostBytesAtOnce) {
    const auto within = [&](std::uint64_t cut) {
      return static_cast<int>(std::clamp(cut, begin, begin + kMostBytesAtOnce) - begin);
    };
    std::vector<int> starts(ranks);
    std::vector<int> counts(ranks);
    for (std::size_t r = 0; r < ranks; ++r) {
      starts[r] = within(cuts[r]);
      counts[r] = within(cuts[r + 1]) - starts[r];
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all + begin, counts.data(), starts.data(), MPI_BYTE,
                    MPI_COMM_WORLD, &request);
    await({&request, 1}, false);
  }
}

}  // namespace

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  divide_cores();
}

// Ranks may be bound to cores of their own, or all be free to use the same.
void World::divide_cores() {
  MPI_Comm neighbours = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &neighbours);
  int ranks_on_host = 1;
  MPI_Comm_size(neighbours, &ranks_on_host);
  MPI_Comm_rank(neighbours, &rank_on_host_);
  host_ = rank_;
  MPI_Bcast(&host_, 1, MPI_UINT64_T, 0, neighbours);

  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<int> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &own) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, neighbours);
  MPI_Comm_free(&neighbours);

  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    share += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
  }
  const double quota = std::ceil(detail::ControlGroups().cores());
  const auto in_use = static_cast<double>(CPU_SETSIZE - std::ranges::count(users, 0));
  threads_ = std::clamp(static_cast<int>(std::min(share + 1e-9, quota / ranks_on_host)), 1,
                        detail::default_threads());
  cores_ = std::max(detail::machine_cores(), static_cast<int>(std::min(in_use, quota)));
  MPI_Bcast(&cores_, 1, MPI_INT, kLeader, MPI_COMM_WORLD);
}

World::Ballot World::meet(Ballot own) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &own, sizeof own / sizeof(std::uint64_t), MPI_UINT64_T, MPI_MAX,
                 MPI_COMM_WORLD, &request);
  await({&request, 1}, true, [this] { pass_on_signal(interrupted()); });
  return own;
}

void World::call_meeting(Order order, int exit_code) {
  std::vector<MPI_Request> calls(size_ - 1);
  for (int other = 1; other < size_; ++other) {
    MPI_Isend(nullptr, 0, MPI_BYTE, other, kCallTag, MPI_COMM_WORLD, &calls[other - 1]);
  }
  meet({.order = static_cast<std::uint64_t>(order),
        .exit_code = static_cast<std::uint64_t>(exit_code)});
  await(calls, true);
}

/// Returns false if the leader had called that meeting for something else.
bool World::attend(const Ballot& own) {
  const Ballot outcome = meet(own);
  if (outcome.order != 0) {
    obey(outcome);
    return false;
  }
  if (outcome.gone != 0) {
    learn_failure(size_ - static_cast<int>(outcome.gone));
  } else if (!outcome.is_unanimous()) {
    end_ = std::make_exception_ptr(Error(std::string(kOutOfStep)));
  }
  return true;
}

void World::obey(const Ballot& outcome) {
  take_message(kLeader, kCallTag);
  if (outcome.order == static_cast<std::uint64_t>(Order::halt)) {
    exit_code_ = static_cast<int>(outcome.exit_code);
    end_ = std::make_exception_ptr(detail::Stopped(Status::interrupted));
  } else if (meet(Ballot::on(errand.topic)).is_unanimous()) {
    errand.run();
  }
}

void World::learn_failure(int rank) {
  Failure failure = failure_;
  MPI_Bcast(&failure, sizeof failure, MPI_BYTE, rank, MPI_COMM_WORLD);
  const std::string message =
      fmt::format("on rank {}: {}", rank, failure.code != 0 ? failure.message.data() : kOutOfStep);
  if (failure.lacks_gpu) {
    end_ = std::make_exception_ptr(detail::NoGpu(fmt::format("rank {} has none", rank)));
  } else if (failure.code == exit_code(Status::memory_limit)) {
    end_ = std::make_exception_ptr(detail::OutOfMemory(message));
  } else if (failure.code == kExitBadInput) {
    end_ = std::make_exception_ptr(InputError(message));
  } else {
    end_ = std::make_exception_ptr(Error(message));
  }
}

void World::exchange(std::byte* all, std::span<const std::uint64_t> cuts, detail::Digest topic) {
  if (size_ == 1) return;
  const Ballot own = Ballot::on(detail::digest_of(topic, cuts));
  while (!end_ && !attend(own)) {
  }
  if (end_) std::rethrow_exception(end_);
  gather_in_place(all, cuts);
}

bool World::summon(detail::Digest topic) {
  if (end_) return false;
  call_meeting(Order::errand, 0);
  return meet(Ballot::on(topic)).is_unanimous();
}

void World::pass_on_signal(bool has_signal) {
  if (leads() || !has_signal || std::exchange(has_pleaded_, true)) return;
  MPI_Isend(nullptr, 0, MPI_BYTE, kLeader, kPleaTag, MPI_COMM_WORLD, &plea_);
}

bool World::is_stopped(bool has_signal) {
  if (leads()) return has_signal || has_message(MPI_ANY_SOURCE, kPleaTag);
  pass_on_signal(has_signal);
  if (!end_ && has_message(kLeader, kCallTag)) attend({});
  return static_cast<bool>(end_);
}

void World::fail(std::string_view status, std::string_view message, int code) {
  failure_ = {code, status == to_string(Status::no_device)};
  message.copy(failure_.message.data(), failure_.message.size() - 1);
}

int World::finish(int code) {
  if (leads()) call_meeting(Order::halt, exit_code_.emplace(code));
  while (!exit_code_) attend({.gone = static_cast<std::uint64_t>(size_ - rank_)});

  int pleas = has_pleaded_ ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &pleas, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  for (; leads() && pleas > 0; --pleas) take_message(MPI_ANY_SOURCE, kPleaTag);
  await({&plea_, 1}, true);
  MPI_Finalize();
  return *exit_code_;
}

}  // namespace coalix::cli
