// The point is always the nearest on the boundaries
// of some active half-spaces. It moves along those to the one that it misses most, and lets go of
// any that would have to pull it. Each move takes it further out, so degenerate corners, of which
// the core has many, cannot make it cycle.
#include "lp/nearest_point.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

namespace coalix::detail {
namespace {

using Real = long double;
using Coordinates = std::vector<Real>;

/// Normals have entries of 0 and ±1, so what is left of one below this is rounding.
constexpr Real kNegligible = 1e-12;

/// Of two normals. The point moves along a normal times the weights.
Real dot(const Coordinates& a, const Coordinates& b, std::span<const double> weights) {
  Real sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i] * weights[i];
  return sum;
}

void add_multiple(Coordinates& a, Real times, const Coordinates& b) {
  for (std::size_t i = 0; i < b.size(); ++i) a[i] += times * b[i];
}

Real miss(const HalfSpace& space, const Coordinates& point) {
  Real sum = 0;
  for (const int i : space.coordinates) sum += point[i];
  return space.least - space.sign * sum;
}

/// A half-space whose normal is split against those before it, by Gram and Schmidt.
struct Face {
  const HalfSpace* space;
  /// How hard it pushes the point.
  Real force = 0;
  /// The normal is `across`, plus so much of each earlier face's `across`.
  Coordinates across = {};
  Coordinates parts = {};
  Real square = 0;

  void split(std::span<const double> weights, std::span<const Face> earlier) {
    across.assign(weights.size(), 0);
    for (const int i : space->coordinates) across[i] = space->sign;
    parts.clear();
    for (const Face& face : earlier) {
      parts.push_back(dot(across, face.across, weights) / face.square);
      add_multiple(across, -parts.back(), face.across);
    }
    square = dot(across, across, weights);
  }
};

/// Moves the point onto the face's boundary. Returns false if the active ones do not allow that.
bool activate(Face face, std::vector<Face>& active, Coordinates& point,
              std::span<const double> weights, Context& context) {
  for (;;) {
    context.advance_blindly();
    face.split(weights, active);
    Coordinates relief = face.parts;  // how much of each active normal the face's normal holds
    for (std::size_t j = active.size(); j-- > 0;) add_multiple(relief, -relief[j], active[j].parts);

    const bool can_move = face.square > kNegligible * std::ranges::min(weights);
    Real step =
        can_move ? miss(*face.space, point) / face.square : std::numeric_limits<Real>::infinity();
    std::optional<std::size_t> spent;
    for (std::size_t j = 0; j < active.size(); ++j) {
      if (relief[j] <= kNegligible || active[j].force >= step * relief[j]) continue;
      step = active[j].force / relief[j];
      spent = j;
    }
    if (!can_move && !spent) return false;

    for (std::size_t i = 0; i < point.size() && can_move; ++i) {
      point[i] += step * face.across[i] * weights[i];
    }
    for (std::size_t j = 0; j < active.size(); ++j) active[j].force -= step * relief[j];
    face.force += step;
    if (!spent) break;
    active.erase(active.begin() + static_cast<std::ptrdiff_t>(*spent));
    for (std::size_t j = *spent; j < active.size(); ++j) {
      context.advance_blindly();
      active[j].split(weights, std::span(active).first(j));
    }
  }
  active.push_back(std::move(face));
  return true;
}

}  // namespace

std::vector<double> nearest_point(std::span<const double> weights,
                                  std::span<const HalfSpace> spaces, double tolerance,
                                  Context& context) {
  Coordinates point(weights.size());
  std::vector<Face> active;
  while (!spaces.empty()) {
    const HalfSpace& worst = *std::ranges::max_element(
        spaces, {}, [&](const HalfSpace& space) { return miss(space, point); });
    if (miss(worst, point) <= tolerance || !activate({&worst}, active, point, weights, context))
      break;
  }
  return {point.begin(), point.end()};
}

}  // namespace coalix::detail
