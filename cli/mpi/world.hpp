// The ranks of an MPI job, and how they all come to an end.
//
// Every exchange starts with a meeting: one small reduction, which shows whether all are at the
// same step. A rank that has failed, or is done, goes to meetings too, so none waits for it in
// vain. The leader can call a meeting at any time, for an errand or to end the job. The others hear
// that call at their next poll.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <exception>
#include <optional>

#include "job.hpp"

namespace coalix::cli {

class World final : public Job {
 public:
  /// Starts MPI.
  World();

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] std::uint64_t host() const override { return host_; }
  [[nodiscard]] int cores() const override { return cores_; }
  [[nodiscard]] int threads() const override { return threads_; }
  [[nodiscard]] bool is_launched() const override { return true; }
  [[nodiscard]] int rank_on_host() const { return rank_on_host_; }

  void exchange(std::byte* all, std::span<const std::uint64_t> cuts, detail::Digest topic) override;
  bool summon(detail::Digest topic) override;
  bool is_stopped(bool has_signal) override;
  void fail(std::string_view status, std::string_view message, int code) override;

  /// Ends MPI, once the leader has come here. Returns the leader's exit code.
  int finish(int code);

 private:
  enum class Order : std::uint8_t { none, errand, halt };

  /// A meeting finds the largest of each number.
  struct Ballot {
    std::uint64_t topic = 0;
    std::uint64_t inverted_topic = 0;
    std::uint64_t order = 0;
    std::uint64_t exit_code = 0;
    /// For a rank that has left its work: how many ranks there are from it to the last.
    std::uint64_t gone = 0;

    static Ballot on(detail::Digest topic) { return {topic, ~topic}; }
    [[nodiscard]] bool is_unanimous() const { return topic == ~inverted_topic; }
  };

  struct Failure {
    int code = 0;
    bool lacks_gpu = false;
    std::array<char, 1024> message{};
  };

  void divide_cores();
  Ballot meet(Ballot own);
  void call_meeting(Order order, int exit_code);
  bool attend(const Ballot& own);
  void obey(const Ballot& outcome);
  void learn_failure(int rank);
  void pass_on_signal(bool has_signal);

  int rank_ = 0;
  int size_ = 1;
  int rank_on_host_ = 0;
  std::uint64_t host_ = 0;
  int cores_ = 1;
  int threads_ = 1;
  Failure failure_;
  /// Once the ranks cannot go on together: what each further exchange throws.
  std::exception_ptr end_;
  /// Once the leader has ended the job.
  std::optional<int> exit_code_;
  /// Whether this rank has asked the leader to stop.
  bool has_pleaded_ = false;
  MPI_Request plea_ = MPI_REQUEST_NULL;
};

}  // namespace coalix::cli
