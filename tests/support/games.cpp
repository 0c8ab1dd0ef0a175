#include "support/games.hpp"

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <random>

#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "verify/plain_dp.hpp"

namespace coalix::test {
namespace {

using detail::kForbidden;

/// What a kind of game may base a value on.
struct Draw {
  Mask mask;
  double size;
  double u;       ///< U(0, 1)
  double chance;  ///< another
};

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a flat list
const std::map<std::string_view, std::function<double(Draw)>>& kinds() {
  static const std::map<std::string_view, std::function<double(Draw)>> all{
      {"uniform", [](Draw d) { return d.size * d.u; }},
      {"all zero", [](Draw) { return 0.0; }},
      {"all ties", [](Draw d) { return d.size; }},
      {"ties of a tenth", [](Draw d) { return 0.1 * d.size; }},
      {"ties of pairs", [](Draw d) { return d.size == 2 ? 0.3 : 0.1 * d.size; }},
      {"integer ties", [](Draw d) { return std::round(3 * d.size * d.u); }},
      {"decimal ties", [](Draw d) { return 0.1 * std::round(3 * d.size * d.u) - 0.01; }},
      {"all negative", [](Draw d) { return -1 - d.size * d.u; }},
      {"mixed signs", [](Draw d) { return d.size * (d.u - 0.8); }},
      {"near-ties", [](Draw d) { return d.size + 1e-12 * d.u; }},
      {"near-ties under a wide gap",
       [](Draw d) { return (d.size == 4 ? 8 : d.size) + 1e-12 * d.u; }},
      {"a few near-ties", [](Draw d) { return std::round(20 * d.size * d.u) + 1e-9 * d.chance; }},
      {"times 1e-12", [](Draw d) { return 1e-12 * d.size * d.u; }},
      {"subnormal", [](Draw d) { return 1e-315 * d.size * d.u; }},
      {"times 1e290", [](Draw d) { return 1e290 * d.size * (d.u - 0.5); }},
      {"plus 1e9 a member", [](Draw d) { return d.size * (1e9 + d.u); }},
      {"plus unequal billions",
       [](Draw d) { return 1e6 * static_cast<double>(d.mask) + d.size * d.u; }},
      {"integers near the limit", [](Draw d) { return d.size * 0x1p44 + std::round(8 * d.u); }},
      {"wide integers",
       [](Draw d) { return std::round(3 * d.size * d.u) * 0x1p40 + std::round(d.chance); }},
      {"some penalties", [](Draw d) { return d.chance < 0.3 ? -1e18 : d.size * d.u; }},
      {"mostly penalties", [](Draw d) { return d.chance < 0.9 ? -1e18 : d.size * d.u; }},
      {"penalties alone", [](Draw d) { return d.size < 3 || d.size > 5 ? -1e18 : d.u; }},
      {"layers of penalties",
       [](Draw d) { return d.chance < 0.8 ? -std::pow(10, 250 * d.u) : 1e-200 * d.u; }},
      {"the lowest double",
       [](Draw d) { return d.size > 1 && d.chance < 0.5 ? -0x1.fffffffffffffp1023 : d.u; }},
      {"a prize out of reach",
       [](Draw d) {
         if (d.mask == 6) return 1e18;  // {1, 2}, but agent 0 can only be with 1
         return (d.mask & 3) == 1 ? kForbidden : d.size * d.u;
       }},
      {"mostly forbidden", [](Draw d) { return d.chance < 0.93 ? kForbidden : d.size * d.u; }},
      {"no singletons", [](Draw d) { return d.size == 1 ? kForbidden : d.size * (d.u - 0.5); }},
      {"only pairs", [](Draw d) { return d.size == 2 ? d.u : kForbidden; }},
      {"all forbidden", [](Draw) { return kForbidden; }},
  };
  return all;
}

int agents_of(const Values& values) { return std::countr_zero(values.size()); }

}  // namespace

bool has_gpu() try {
  detail::gpu_info();
  return true;
} catch (const detail::NoGpu&) {
  return false;
}

void skip_without_gpu() {
  if (!has_gpu()) SKIP("there is no GPU");
}

std::unique_ptr<detail::Backend> backend_for(const Game& game, Device device, int threads) {
  const detail::Source& source = detail::GameAccess::source(game);
  if (device == Device::gpu) return detail::gpu_backend(source, detail::Sense::maximize, threads);
  return detail::cpu_backend(source, detail::Sense::maximize, threads);
}

std::vector<std::string_view> nasty_kinds() {
  std::vector<std::string_view> names;
  for (const auto& kind : kinds()) names.push_back(kind.first);
  return names;
}

Values nasty_game(std::string_view kind, int agents, std::uint64_t seed) {
  std::mt19937_64 random(seed * 100 + agents);
  const auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  const auto& value = kinds().at(kind);
  Values values(bit(agents));
  for (Mask mask = 1; mask < values.size(); ++mask) {
    values[mask] = value({mask, static_cast<double>(size_of(mask)), uniform(), uniform()});
  }
  return values;
}

Values values_of(const Game& game, detail::Sense sense) {
  Values scratch(bit(game.agents()));
  const double* values = detail::GameAccess::source(game).read({0, first_agents(game.agents())},
                                                               sense, scratch.data());
  return {values, values + scratch.size()};
}

Values negated(Values values) {
  for (double& value : values) value = -value;
  return values;
}

Mask mask_of(const Coalition& coalition) {
  Mask mask = 0;
  for (const int agent : coalition.members) mask += bit(agent);
  return mask;
}

std::vector<Mask> masks_of(const Result& result) {
  std::vector<Mask> masks(result.coalitions.size());
  std::ranges::transform(result.coalitions, masks.begin(), mask_of);
  return masks;
}

long double brute_force(const Values& values) {
  long double best = kForbidden;
  for_each_partition(agents_of(values), [&](std::span<const Mask> coalitions) {
    long double sum = 0;
    for (const Mask coalition : coalitions) {
      if (values[coalition] == kForbidden) return;
      sum += values[coalition];
    }
    best = std::max(best, sum);
  });
  return best;
}

long double plain_dp(const Values& values) {
  // The x87 unit is very slow on infinities, so a number beyond any double stands in.
  constexpr long double kBeyond = -1e1000L;
  std::vector<long double> wide(values.begin(), values.end());
  std::ranges::replace(wide, kForbidden, kBeyond);
  const auto optimum = reference::plain_dp<long double>(wide);
  return optimum > kBeyond / 2 ? optimum : kForbidden;
}

long double check_partition(const Result& result, const Values& values) {
  Mask covered = 0;
  long double sum = 0;
  long double magnitude = 0;
  for (const Coalition& coalition : result.coalitions) {
    const Mask mask = mask_of(coalition);
    REQUIRE((mask != 0 && mask < values.size() && (mask & covered) == 0));
    REQUIRE(coalition.value == values[mask]);
    covered |= mask;
    sum += coalition.value;
    magnitude += std::abs(coalition.value);
  }
  REQUIRE(covered == values.size() - 1);
  REQUIRE(std::abs(result.value - sum) <= 0x1p-52 * magnitude);
  return sum;
}

void check_optimal(const Result& result, const Values& values, long double optimum) {
  if (std::isinf(optimum)) {
    REQUIRE(result.status == Status::infeasible);
    REQUIRE((result.coalitions.empty() && std::isnan(result.value)));
    return;
  }
  REQUIRE(result.status == Status::optimal);
  REQUIRE(result.bound == result.value);
  const long double sum = check_partition(result, values);
  long double magnitude = 0;
  for (const Coalition& coalition : result.coalitions) magnitude += std::abs(coalition.value);
  const bool whole = std::ranges::all_of(values, [](double v) { return v == std::floor(v); });
  const long double tolerance =
      whole && magnitude < 0x1p53 ? 0 : agents_of(values) * 0x1p-52 * magnitude;
  const long double shortfall = std::abs(optimum - sum);
  CAPTURE(result.value, static_cast<double>(shortfall), static_cast<double>(tolerance));
  REQUIRE(shortfall <= tolerance);
}

}  // namespace coalix::test
