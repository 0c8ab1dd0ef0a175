// Which methods an auction may use, and on which device.
#pragma once

#include <coalix/auction.hpp>
#include <memory>
#include <optional>
#include <string_view>

#include "base/context.hpp"
#include "device/backend.hpp"

namespace coalix::detail {

/// What a dynamic program over so many bits takes.
struct DpDemand {
  double steps = 0;
  double scores = 0;
  int bits = 0;
};

/// Throws OutOfMemory unless the scores fit at so many bytes each.
void require_room(const Backend& backend, const DpDemand& demand, std::size_t bytes,
                  std::string_view purpose);

/// Throws OutOfMemory for a method or device that was forced and has no room, naming the way out.
[[noreturn]] void refuse_forced(std::string_view shortage);

class Venue {
 public:
  /// `record` is told what is at work, until there is a call of `close_record`.
  Venue(const AuctionOptions& options, Context& context, AuctionResult& record);

  [[nodiscard]] const AuctionOptions& options() const { return options_; }
  [[nodiscard]] Context& context() const { return context_; }

  /// How long the DP would take for values that live in `home`. Infinite if they have no room.
  double dp_seconds(const DpDemand& demand, Home home);

  /// Throws OutOfMemory and NoGpu.
  std::unique_ptr<Backend> open_for_dp(const Source& source, const DpDemand& demand);

  /// Where to make passes over so many tables like this one.
  Device pricing_device(const Source& table, int count);

  [[nodiscard]] std::unique_ptr<Backend> open(const Source& source, Device device) const;
  [[nodiscard]] double seconds(const Work& work) const { return work.seconds(cores_); }

  void note(Method method, Device device);
  void count_upload(const Backend& backend) { record_.seconds.upload += backend.upload_seconds(); }
  void close_record();

 private:
  [[nodiscard]] bool needs_gpu(Home home) const {
    return options_.device == Device::gpu || home == Home::gpu;
  }
  Device dp_device(const DpDemand& demand, Home home);

  /// Whether work that takes these times is better done on a GPU, and there is one.
  bool gpu_pays(double cpu_seconds, double gpu_seconds);

  const AuctionOptions& options_;
  Context& context_;
  AuctionResult& record_;
  int threads_;
  int cores_;
  bool recording_ = true;
  /// Once it has been asked for: 0 if there is no GPU.
  std::optional<double> free_gpu_bytes_;
};

}  // namespace coalix::detail
