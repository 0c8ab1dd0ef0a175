// The point is always the nearest on the boundaries of some active half-spaces. It moves along
// those to the one that it misses most, and lets go of any that would have to pull it. Each move
// takes it further out, so degenerate corners, of which the core has many, cannot make it cycle.
//
// Normals are sparse, so all is worked out from the Cholesky factor of their products.
#include "lp/nearest_point.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace coalix::detail {
namespace {

using Real = long double;
using Reals = std::vector<Real>;

/// Normals have entries of 0 and ±1, so a share of one below this is rounding.
constexpr Real kNegligible = 1e-13;

class ActiveSet {
 public:
  ActiveSet(const Metric& metric, Context& context)
      : metric_(metric), context_(context), point_(metric.weights.size()) {}

  [[nodiscard]] const Reals& point() const { return point_; }

  [[nodiscard]] Real miss(const HalfSpace& space) const {
    return space.least - along(space, point_);
  }

  /// Moves the point onto the boundary. Returns false if the active ones do not allow that.
  bool activate(const HalfSpace& space) {
    const Reals normal = direction(space, {});
    const Real whole = along(space, normal);
    for (Real force = 0;;) {
      context_.advance_blindly();
      Reals parts = parts_of(normal);
      const Reals relief = relief_of(parts);
      const Reals across = direction(space, relief);
      const Real square = along(space, across);
      const bool can_move = square > kNegligible * std::max(whole, kNegligible);
      Real step = can_move ? miss(space) / square : std::numeric_limits<Real>::infinity();
      std::optional<std::size_t> spent;
      for (std::size_t j = 0; j < faces_.size(); ++j) {
        if (relief[j] <= kNegligible || faces_[j].force >= step * relief[j]) continue;
        step = faces_[j].force / relief[j];
        spent = j;
      }
      if (!can_move && !spent) return false;

      for (std::size_t i = 0; i < point_.size() && can_move; ++i) point_[i] += step * across[i];
      for (std::size_t j = 0; j < faces_.size(); ++j) faces_[j].force -= step * relief[j];
      force += step;
      if (!spent) {
        parts.push_back(std::sqrt(square));
        faces_.push_back({&space, force, std::move(parts)});
        return true;
      }
      let_go(*spent);
    }
  }

 private:
  struct Face {
    const HalfSpace* space;
    /// How hard it pushes the point.
    Real force;
    /// Its row of the factor, up to the diagonal.
    Reals parts;
  };

  static Real along(const HalfSpace& space, const Reals& vector) {
    Real sum = 0;
    for (const int i : space.coordinates) sum += vector[i];
    return space.sign * sum;
  }

  /// How the point moves for a push along a normal, less so much of each active one.
  [[nodiscard]] Reals direction(const HalfSpace& space, const Reals& relief) const {
    Reals push(point_.size());
    for (const int i : space.coordinates) push[i] = space.sign;
    for (std::size_t j = 0; j < relief.size(); ++j) {
      for (const int i : faces_[j].space->coordinates) push[i] -= relief[j] * faces_[j].space->sign;
    }
    Reals sums(metric_.blocks.size());
    Reals weights(sums.size());
    for (std::size_t i = 0; const int block : metric_.blocks) {
      sums[block] += push[i] * metric_.weights[i];
      weights[block] += metric_.weights[i++];
    }
    for (std::size_t i = 0; i < push.size(); ++i) {
      if (!sums.empty()) push[i] -= sums[metric_.blocks[i]] / weights[metric_.blocks[i]];
      push[i] *= metric_.weights[i];
    }
    return push;
  }

  /// Its row of the factor, but for the diagonal.
  [[nodiscard]] Reals parts_of(const Reals& normal) const {
    Reals parts;
    std::vector<std::size_t> present;
    for (const Face& face : faces_) {
      Real part = along(*face.space, normal);
      for (const std::size_t j : present) part -= face.parts[j] * parts[j];
      if (part != 0) present.push_back(parts.size());
      parts.push_back(part / face.parts.back());
    }
    return parts;
  }

  /// How much of each active normal it holds.
  [[nodiscard]] Reals relief_of(Reals parts) const {
    for (std::size_t j = faces_.size(); j-- > 0;) {
      if (parts[j] == 0) continue;
      parts[j] /= faces_[j].parts[j];
      for (std::size_t i = 0; i < j; ++i) parts[i] -= parts[j] * faces_[j].parts[i];
    }
    return parts;
  }

  /// Rotations make the factor a triangle again.
  void let_go(std::size_t spent) {
    faces_.erase(faces_.begin() + static_cast<std::ptrdiff_t>(spent));
    for (std::size_t j = spent; j < faces_.size(); ++j) {
      const Real length = std::hypot(faces_[j].parts[j], faces_[j].parts[j + 1]);
      const Real cosine = faces_[j].parts[j] / length;
      const Real sine = faces_[j].parts[j + 1] / length;
      for (Face& face : std::span(faces_).subspan(j)) {
        const Real first = face.parts[j];
        face.parts[j] = cosine * first + sine * face.parts[j + 1];
        face.parts[j + 1] = cosine * face.parts[j + 1] - sine * first;
      }
      faces_[j].parts.pop_back();
    }
  }

  const Metric& metric_;
  Context& context_;
  Reals point_;
  std::vector<Face> faces_;
};

}  // namespace

std::vector<double> nearest_point(const Metric& metric, std::span<const HalfSpace> spaces,
                                  double tolerance, Context& context) {
  ActiveSet active(metric, context);
  while (!spaces.empty()) {
    const HalfSpace& worst = *std::ranges::max_element(
        spaces, {}, [&](const HalfSpace& space) { return active.miss(space); });
    Real rounding = 0;
    for (const Real x : active.point()) rounding += 0x1p-58L * std::abs(x);
    if (active.miss(worst) <= tolerance + rounding || !active.activate(worst)) break;
  }
  return {active.point().begin(), active.point().end()};
}

}  // namespace coalix::detail
