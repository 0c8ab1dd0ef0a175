#include "api/validate.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "device/ruled_view.hpp"
#include "model/pair_weights.hpp"
#include "plan/layouts.hpp"

namespace coalix::detail {
namespace {

void validate_rules(const Options& options, int agents) {
  for (const auto& [name, limit] : {std::pair{"min-size", options.min_size},
                                    {"max-size", options.max_size},
                                    {"min-coalitions", options.min_coalitions},
                                    {"max-coalitions", options.max_coalitions}}) {
    if (limit.value_or(1) < 1) throw InputError(fmt::format("{} must be 1 or more", name));
  }

  const auto check = [&](std::string_view rule, int agent) {
    if (agent >= 0 && agent < agents) return;
    throw InputError(fmt::format("the rule {} has agent {}, but the game has {}", rule, agent,
                                 format_count(agents, "agent")));
  };
  for (const std::vector<int>& group : options.together) {
    for (const int agent : group) check("together", agent);
  }
  for (const std::vector<int>& group : options.apart) {
    for (const int agent : group) check("apart", agent);
  }
  if (options.quota.size() > kMostQuotas) {
    throw InputError(fmt::format("there can be at most {} quotas", kMostQuotas));
  }
  for (const Quota& quota : options.quota) {
    for (const int agent : quota.agents) check("quota", agent);
    if (quota.least < 0 || quota.most < quota.least) {
      throw InputError("a quota's least must be from 0 to its most");
    }
  }
  if (!options.connected) return;
  for (const auto& [a, b] : *options.connected) {
    check("connected", a);
    check("connected", b);
  }
}

void require_species_on_gpu(const Source& source, const Options& options) {
  const bool has_weights = source.pair_weights() != nullptr;
  const bool evolves = options.method == Method::evolve || (has_weights && source.is_wide());
  if (!evolves || source.home() == Home::gpu || (has_weights && !options.connected)) return;
  throw InputError(
      fmt::format("{} evolve on the CPU alone; choose the device cpu or auto",
                  has_weights ? "connected coalitions" : "games other than pair weights"));
}

}  // namespace

void validate_how(const Options& options) {
  if (options.method == Method::mip && options.device == Device::gpu) {
    throw InputError("the method mip runs on the CPU alone; choose the device cpu or auto");
  }
  if (!(options.gap >= 0)) throw InputError("the gap must be 0 or more");
  if (options.top.value_or(1) < 1) throw InputError("top must be 1 or more");
  if (options.top > kMostAlternatives) {
    throw InputError(fmt::format("top can be at most {}", kMostAlternatives));
  }
}

void require_readable(const Source& source, Device device) {
  if (device == Device::cpu && source.home() == Home::gpu) {
    throw InputError("the CPU cannot read a table in GPU memory; use the device gpu or auto");
  }
}

void validate(const Source& source, const Options& options) {
  const DpJob job{source.agents(), preferences_of(options).layout, {}, count_of(options)};
  validate_how(options);
  require_one_sense(options.minimize, options.maximize);
  validate_rules(options, source.agents());
  if (options.samples && (options.samples < 1 || options.payoffs != Payoffs::shapley)) {
    throw InputError(fmt::format("{} takes 1 or more, and goes with {}", option_name("samples"),
                                 option_with("payoffs", "shapley")));
  }
  if (job.by_levels() && job.is_layered()) {
    throw InputError(fmt::format("the layout {} cannot limit the number of coalitions; tiled can",
                                 job.layout->name));
  }
  if (rules_out_dp(options.method) && job.layout != nullptr) {
    throw InputError("a layout is for the dynamic program; choose the method dp or auto");
  }
  if (options.method == Method::evolve && source.wide_list() != nullptr) {
    throw InputError("the method evolve takes no wide list; choose auto");
  }
  if (options.device == Device::gpu) require_species_on_gpu(source, options);
  require_readable(source, options.device);
  if (options.device == Device::cpu) require_kernels(job.layout, Device::cpu);
}

}  // namespace coalix::detail
