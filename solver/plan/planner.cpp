#include "plan/planner.hpp"

#include <new>

#include "device/cpu/cpu.hpp"
#include "device/cpu/subset_sums.hpp"
#include "device/cuda/gpu.hpp"
#include "plan/costs.hpp"
#include "sparse/tree/spread_expander.hpp"

namespace coalix::detail {
namespace {

Preferences on_cpu_if(bool condition, Preferences wishes) {
  if (condition) wishes.device = Device::cpu;
  return wishes;
}

/// With no room, if there is none.
GpuInfo any_gpu() try { return gpu_info(); } catch (const NoGpu&) {
  return {};
} catch (const std::bad_alloc&) {
  return {};
}

/// It is read only in its backend's sense.
class FetchedSource final : public Source {
 public:
  FetchedSource(const Source& source, std::shared_ptr<Backend> backend)
      : Source(source.agents()), backend_(std::move(backend)) {}

  [[nodiscard]] Home home() const override { return Home::gpu; }

  void gather(std::span<const Mask> coalitions, Sense /*sense*/, double* out) const override {
    std::ranges::copy(backend_->gather(coalitions), out);
  }

  [[nodiscard]] double value_of(std::span<const int> members, Sense /*sense*/) const override {
    return backend_->value(mask_of(members));
  }

 private:
  std::shared_ptr<Backend> backend_;
};

}  // namespace

Planner::Planner(const Planner& other, Context& own_context)
    : wishes(on_cpu_if(other.tree_device_ != Device::gpu, other.wishes)),
      context(own_context),
      cores_(1),
      free_gpu_bytes_(other.free_gpu_bytes_),
      on_gpu_(wishes.device == Device::cpu ? nullptr : stay_on_gpu(other.gpu_)),
      memory_share_(1 / other.cores_) {}

// A tree starts and ends with too few nodes to keep a device busy.
bool Planner::favours_together(std::size_t count) const {
  constexpr std::size_t kMany = 200;
  if (context.checkpoint.is_open()) return false;  // which keeps solves only in turn
  if (!tree_device_ && wishes.device != Device::gpu) return count >= kMany;
  // Ranks share a tree only in turn.
  return tree_device_ && context.ranks().size() == 1 &&
         static_cast<double>(count) >= (tree_device_ == Device::gpu ? 2 : 2 * cores_);
}

bool Planner::needs_gpu(Home home) const {
  return wishes.device == Device::gpu || home == Home::gpu ||
         (wishes.layout != nullptr && !wishes.layout->runs_on_cpu());
}

double Planner::least_seconds(Home home, double on_cpu, double on_gpu) const {
  if (needs_gpu(home)) return on_gpu;
  if (wishes.device == Device::cpu) return on_cpu;
  return std::min(on_cpu, on_gpu + (free_gpu_bytes_ > 0 ? 0 : kGpuStartSeconds));
}

Device Planner::choose(Home home, double on_cpu, double on_gpu, double bytes) {
  if (needs_gpu(home)) return Device::gpu;
  const bool may_use_gpu = wishes.device == Device::automatic &&
                           (wishes.layout == nullptr || wishes.layout->runs_on_gpu());
  return may_use_gpu && on_gpu + kGpuStartSeconds < on_cpu && bytes < free_gpu_bytes()
             ? Device::gpu
             : Device::cpu;
}

Device Planner::choose(Home home, const DpDemand& demand) {
  return choose(home, seconds(convolution_cost(demand, Device::cpu)),
                seconds(convolution_cost(demand, Device::gpu)),
                demand.scores * sizeof(std::int32_t));
}

double Planner::seconds(Home home, const DpDemand& demand) {
  const Device device = choose(home, demand);
  const double bytes = demand.scores * sizeof(std::int32_t);
  const bool fits = bytes < kFewBytes || bytes * memory_share_ <= room(device);
  return fits ? seconds(convolution_cost(demand, device)) : kInfinity;
}

BackendOpener Planner::opener_for(const DpDemand& demand) {
  return [this, demand](const Source& source) {
    const Device device = choose(source.home(), demand);
    std::shared_ptr<Backend> backend = open(source, device);
    note(Method::dp, device);
    return backend;
  };
}

double Planner::room(Device device) {
  Ranks& ranks = context.ranks();
  return memory_share_ *
         (device == Device::gpu ? free_gpu_bytes() : ranks.room(free_host_bytes(), ranks.host()));
}

double Planner::free_gpu_bytes() {
  if (free_gpu_bytes_) return *free_gpu_bytes_;
  const GpuInfo gpu = any_gpu();
  gpu_ = gpu.index;
  return free_gpu_bytes_.emplace(context.ranks().room(gpu.free_bytes, gpu.id));
}

std::shared_ptr<Backend> Planner::open(const Source& source, Device device, Sense sense) {
  std::unique_ptr<Backend> backend =
      device == Device::gpu
          ? gpu_backend(source, sense, context.threads())
          : cpu_backend(source, sense, context.threads(), wishes.tuning.huge_pages);
  return {backend.release(), [this](const Backend* done) {
            record.upload_seconds += done->upload_seconds();
            delete done;
          }};
}

// More nodes than are ample only raise the bound sooner, and fresh memory is slow to come by.
TreeSite Planner::open(const AnyTree& tree, Device device) {
  constexpr double kAmpleHostBytes = 0x1p28;
  constexpr double kAmpleGpuBytes = 0x1p31;
  constexpr int kTasksPerCore = 32;
  const bool on_gpu = device == Device::gpu;
  if (tree_device_ != Device::gpu) tree_device_ = device;
  const double room = this->room(device);
  const std::size_t cpu_width = std::size_t{kTasksPerCore} * std::max(cores(), 2);
  std::unique_ptr<Expander> own =
      on_gpu ? gpu_expander(tree, room / 4) : cpu_expander(tree, cpu_width, context.threads());
  Ranks& ranks = context.ranks();
  const double of_all = room * ranks.size();
  return {.device = device,
          .expander = ranks.size() > 1 ? spread_expander(tree, std::move(own), device, ranks)
                                       : std::move(own),
          .ample_bytes = std::min(of_all / 8, on_gpu ? kAmpleGpuBytes : kAmpleHostBytes),
          .most_bytes = of_all / 2};
}

std::unique_ptr<Chains> Planner::open(const ChainGraph& graph) {
  return gpu_chains(graph, room(Device::gpu) / 8);
}

std::unique_ptr<Sweeper> Planner::open(const StockStates& states, Device device) {
  note(Method::dp, device);
  return device == Device::gpu ? gpu_sweeper(states) : cpu_sweeper(states, context.threads());
}

SubsetSums Planner::sum_subsets(const Source& source, Mask members, Sense sense) {
  const auto time = [&](Device device) {
    return seconds(value_cost(source, device) * std::ldexp(1, size_of(members)));
  };
  if (source.home() != Home::host &&
      choose(source.home(), time(Device::cpu), time(Device::gpu)) == Device::gpu) {
    return sum_subsets_on_gpu(source, members, sense, context);
  }
  const auto read = [&](Cube places, double* scratch) {
    return source.read({nth_subset(places.fixed, members), nth_subset(places.free, members)}, sense,
                       scratch);
  };
  return detail::sum_subsets(size_of(members), read, context.threads(), context);
}

std::unique_ptr<Source> Planner::within_reach(const Source& source, Sense sense) {
  return std::make_unique<FetchedSource>(source, open(source, Device::gpu, sense));
}

std::vector<double> Planner::values_of(const Source& source, std::span<const Mask> coalitions,
                                       Sense sense) {
  if (source.home() == Home::gpu) return open(source, Device::gpu, sense)->gather(coalitions);
  std::vector<double> values(coalitions.size());
  source.gather(coalitions, sense, values.data());
  return values;
}

void Planner::solve_once(const std::string& name, Incumbents& incumbents,
                         const std::function<void()>& solve) {
  Checkpoint& checkpoint = context.checkpoint;
  const Chapter chapter(checkpoint, name);
  if (std::optional<Reader> saved = checkpoint.recall("solved")) {
    incumbents.take_in(*saved);
    (*saved)(record);
    return;
  }
  solve();
  checkpoint.forget("");
  checkpoint.keep("solved", [&](Writer& writer) {
    incumbents.write(writer);
    writer(record);
  });
}

void Planner::note(Method method, Device device, std::string_view layout) {
  if (record.method == Method::mip) return;
  record.method = method;
  record.device = device;
  record.layout = layout;
}

}  // namespace coalix::detail
