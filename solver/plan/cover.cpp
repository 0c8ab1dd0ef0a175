// The optimum of every subset: the DP's whole table, in doubles.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/cover.hpp>
#include <coalix/error.hpp>
#include <new>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "device/ruled_view.hpp"
#include "dp/initial_bound.hpp"
#include "dp/subset_table.hpp"
#include "plan/choose.hpp"
#include "plan/costs.hpp"
#include "plan/report.hpp"

namespace coalix {
namespace detail {
namespace {

void refuse_what_has_no_cover(const Options& options) {
  for (const auto& [name, given] : {std::pair{"min-coalitions", options.min_coalitions.has_value()},
                                    {"max-coalitions", options.max_coalitions.has_value()},
                                    {"top", options.top.has_value()},
                                    {"payoffs", options.payoffs != Payoffs::none}}) {
    if (!given) continue;
    throw InputError(
        fmt::format("{} is about one partition of all agents, so a cover cannot have it", name));
  }
  if (options.method == Method::prune) {
    throw InputError("pruning finds one optimum, not every subset's; choose the method dp or auto");
  }
}

/// Throws OutOfMemory unless main memory holds the result and so many bytes besides.
void require_host_room(int agents, double work_bytes) {
  if (agents > kMaxAgents) {
    throw OutOfMemory(
        fmt::format("the cover of {0} agents has 2^{0} values, which no memory holds", agents));
  }
  require_host_bytes(std::ldexp(sizeof(double), agents) + work_bytes,
                     fmt::format("the cover of {} agents", agents));
}

class CoverPlan {
 public:
  /// The source has the rules applied.
  CoverPlan(const Source& source, const DpJob& job, const Options& options, Context& context)
      : source_(source),
        options_(options),
        context_(context),
        sense_(sense_of(options)),
        threads_(choose_threads(options.threads)),
        job_(job) {
    // Stages stop short of the last agent, so they are told of one more.
    if (!job_.by_levels()) ++job_.agents;
  }

  void run(Cover& cover) {
    const int agents = source_.agents();
    cover.device = choose_device();
    context_.plan(job_.steps() + worker_->costs().of({0, first_agents(agents)}));
    context_.poll();
    if (agents == 0) {
      cover.values.push_back(0);
      return;
    }
    check_layout(job_, cover.device, context_);
    Incumbents incumbents(1, agents);
    const InitialBound initial = find_initial_bound(*worker_, agents, context_, incumbents);
    const Verbatim scoring{.scale = initial.lowest < -kLargestValue ? 1.0 / 64 : 1.0};
    const SubsetTable table(worker_->dp_kernels(scoring), worker_->costs(), job_, context_);
    cover.values = fetch(table, scoring.scale);
    cover.seconds.upload = worker_->upload_seconds();
  }

 private:
  Device choose_device() {
    if (options_.device == Device::gpu || source_.home() == Home::gpu ||
        (job_.layout != nullptr && !job_.layout->runs_on_cpu())) {
      return open(Device::gpu);
    }
    try {
      if (options_.device == Device::automatic && gpu_pays()) return open(Device::gpu);
    } catch (const NoGpu&) {           // NOLINT(bugprone-empty-catch): the CPU takes over
    } catch (const OutOfMemory&) {     // NOLINT(bugprone-empty-catch)
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    }
    return open(Device::cpu);
  }

  [[nodiscard]] bool gpu_pays() const {
    constexpr double kInDoubles = 2.5;  // times as long as in integers
    const auto seconds = [&](Device device) {
      return kInDoubles * dp_cost(source_, job_, device).seconds(threads_);
    };
    return (job_.layout == nullptr || job_.layout->runs_on_gpu()) &&
           seconds(Device::gpu) + kGpuStartSeconds < seconds(Device::cpu);
  }

  /// Makes this device the worker. Throws NoGpu and OutOfMemory.
  Device open(Device device) {
    worker_ = device == Device::gpu ? gpu_backend(source_, sense_, threads_)
                                    : cpu_backend(source_, sense_, threads_);
    require_kernels(job_.layout, device);
    if (const auto why = job_.by_levels() ? why_no_room(*worker_, job_) : std::nullopt) {
      throw OutOfMemory(*why);
    }
    const double bytes = job_.bytes<double>();
    if (device == Device::cpu) {
      require_host_room(source_.agents(), bytes);
    } else if (const double free = worker_->free_bytes(); bytes > free) {
      throw OutOfMemory(fmt::format("the cover of {} agents needs {}, but {} has {} free",
                                    source_.agents(), format_bytes(bytes), worker_->memory_name(),
                                    format_bytes(free)));
    }
    return device;
  }

  std::vector<double> fetch(const SubsetTable<double>& table, double scale) {
    const Blocks chunks({0, first_agents(source_.agents())}, worker_->costs().chunk_bits);
    std::vector<double> values;
    values.reserve(bit(source_.agents()));
    for (std::uint64_t i = 0; i < chunks.count(); ++i) {
      context_.poll();
      for (const double score :
           table.kernels().fetch(table.data() + chunks[i].fixed, chunks.block_size())) {
        values.push_back(as_given(score / scale, sense_));
        if (std::isinf(values.back()) && score != kForbidden) throw SumOverflow();
      }
    }
    return values;
  }

  const Source& source_;
  const Options& options_;
  Context& context_;
  Sense sense_;
  int threads_;
  DpJob job_;
  std::unique_ptr<Backend> worker_;
};

}  // namespace
}  // namespace detail

Cover superadditive_cover(const Game& game, const Options& options) {
  using namespace detail;
  const Source& source = GameAccess::source(game);
  const DpJob job{source.agents(), options.layout ? &code_of(*options.layout) : nullptr};
  validate(source, job, options);
  refuse_what_has_no_cover(options);

  Context context(options);
  Cover cover;
  try {
    within_limits(cover, "cover was complete", without_gpu(job), [&] {
      require_host_room(source.agents(), 0);
      const RuledView view(source, rules_of(options, source.agents()), context);
      CoverPlan(view.source(), job, options, context).run(cover);
      context.finish();
    });
  } catch (const InvalidValue& invalid) {
    throw InputError(describe_invalid(game, sense_of(options), invalid.part));
  } catch (const SumOverflow&) {
    throw InputError("for some of the agents, " + describe_overflow(sense_of(options)));
  }
  cover.seconds.solve = context.seconds();
  return cover;
}

}  // namespace coalix
