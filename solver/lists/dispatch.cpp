#include "lists/dispatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <utility>

#include "lists/mip.hpp"
#include "plan/plan.hpp"
#include "plan/solve.hpp"

namespace coalix::detail {
namespace {

/// No machine holds the DP for so many, so nothing else would take over from pruning.
constexpr int kLeastAgentsForMip = 40;

/// On the model machine. It is about what HiGHS needs for an easy list.
constexpr double kPruningSeconds = 0.05;

/// The component as a game of its own, with values as the user gave them. Each row's line is its
/// index.
Game game_of(const Component& component, Sense sense) {
  Rows rows;
  for (const Row row : component.rows.all()) {
    rows.add(row.members, sign_of(sense) * row.value, rows.size());
  }
  return list_game(std::vector<std::string>(component.size()), rows);
}

Choice choice_in(const Component& component, std::span<const Coalition> coalitions) {
  std::vector<std::size_t> rows;
  for (const Coalition& coalition : coalitions) rows.push_back(coalition.line.value_or(0));
  std::optional<Choice> choice = choice_of(component, std::move(rows));
  if (!choice) throw std::logic_error("the coalitions that were found partition no component");
  return *std::move(choice);
}

Standing standing_in(const Component& component, const Result& result, Sense sense) {
  Standing standing;
  for (const Alternative& alternative : result.alternatives) {
    standing.best.push_back(choice_in(component, alternative.coalitions));
  }
  if (standing.best.empty() && !result.coalitions.empty()) {
    standing.best.push_back(choice_in(component, result.coalitions));
  }
  if (!std::isnan(result.bound)) standing.bound = sign_of(sense) * result.bound;
  for (const double price : result.prices) standing.prices.push_back(sign_of(sense) * price);
  return standing;
}

double work_in(const Component& component) { return static_cast<double>(component.rows.size()); }

}  // namespace

/// Among coalitions of two or three, a wide gap comes of odd sets, which HiGHS's cuts close and our
/// search does not. With larger ones, or with a narrow gap, the search is many times faster.
bool may_favour_mip(int agents, std::size_t rows, std::size_t members) {
  return agents >= kLeastAgentsForMip && members <= 3 * rows;
}

Dispatch::Dispatch(const Options& options, std::size_t top, Context& context, Result& record)
    : options_(options), context_(context), record_(record), top_(top) {}

bool Dispatch::is_free(const Options& options) {
  return options.method == Method::automatic && !options.layout && options.device != Device::gpu;
}

void Dispatch::require_mip(const std::string& task) const {
  if (options_.method != Method::automatic || options_.layout) {
    throw Refusal(
        Status::memory_limit,
        fmt::format("{}, but {} holds at most {} agents; the method auto can go on{}", task,
                    options_.method == Method::prune ? "pruning" : "the dynamic program",
                    kMaxAgents, options_.layout ? ", without a layout" : ""));
  }
  if (options_.device == Device::gpu) {
    throw InputError(fmt::format(
        "{}, which takes HiGHS, and that runs on the CPU alone; choose the device cpu or auto",
        task));
  }
}

const Component* Dispatch::run(std::span<const Component> components,
                               std::span<Standing> standings) {
  for (const Component& component : components | std::views::reverse) {
    if (component.size() > kMaxAgents && component.rows.size() > 1) {
      require_mip(fmt::format("the list links {} agents", component.size()));
    }
    context_.plan(work_in(component));
  }
  for (std::size_t i = 0; i < components.size(); ++i) {
    reported_ = 0;
    solve(components[i], standings[i]);
    if (standings[i].best.empty()) return &components[i];
    if (i + 1 < components.size()) context_.advance(work_in(components[i]) - reported_);
  }
  return nullptr;
}

void Dispatch::solve(const Component& component, Standing& standing) {
  if (is_free(options_) || component.rows.size() == 1) {
    if (std::optional<std::vector<Choice>> best = try_all(component, top_)) {
      standing.best = *std::move(best);
      if (!standing.best.empty()) standing.bound = standing.best.front().value.rounded();
      standing.prices = share_prices(component);
      const bool by_dp = options_.method == Method::dp || options_.layout;
      if (record_.method == Method::automatic) {
        note(by_dp ? Method::dp : Method::prune, Device::cpu, "");
      }
      return;
    }
  }
  if (component.size() <= kMaxAgents && solve_by_masks(component, standing)) return;
  standing = {};
  note(Method::mip, Device::cpu, "");
  solve_by_mip(component, top_, std::nullopt, context_, standing);
}

/// Returns false if HiGHS should take over, since pruning gave up and the DP has no room.
bool Dispatch::solve_by_masks(const Component& component, Standing& standing) {
  std::optional<Status> stop;
  const auto relay = [&](const Progress& progress) {
    const double done = progress.fraction * work_in(component);
    try {
      context_.advance(done - std::exchange(reported_, done));
    } catch (const Stopped& stopped) {
      stop = stopped.status;
    }
    return !stop;
  };
  const Options options{.minimize = options_.minimize,
                        .method = options_.method,
                        .device = options_.device,
                        .threads = options_.threads,
                        .time_limit = std::max(0.0, context_.seconds_to_limit()),
                        .progress = relay,
                        .layout = options_.layout,
                        .top = static_cast<int>(top_)};
  const Sense sense = sense_of(options_);
  Tuning tuning;
  if (is_free(options_) &&
      may_favour_mip(component.size(), component.rows.size(), component.rows.members())) {
    tuning.pruning_seconds = kPruningSeconds;
  }
  const Result result = solve_tuned(game_of(component, sense), options, tuning).result;
  standing = standing_in(component, result, sense);
  record_.seconds.upload += result.seconds.upload;
  if (result.method != Method::automatic) note(result.method, result.device, result.layout);
  switch (result.status) {
    case Status::optimal:
    case Status::infeasible: return true;
    case Status::time_limit:
    case Status::interrupted: throw Stopped(stop.value_or(result.status));
    case Status::memory_limit:
      if (is_free(options_)) return false;
      throw Refusal(result.status, fmt::format("the list links {} agents: {}; for lists, the "
                                               "method and device auto can go on",
                                               component.size(), result.message));
    case Status::no_device: break;
  }
  throw Refusal(result.status, result.message);
}

/// The largest component so far has the last word, unless HiGHS was used.
void Dispatch::note(Method method, Device device, const std::string& layout) {
  if (record_.method == Method::mip) return;
  record_.method = method;
  record_.device = device;
  record_.layout = layout;
}

}  // namespace coalix::detail
