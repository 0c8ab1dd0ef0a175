#include "prune/clique/stars.hpp"

#include <algorithm>
#include <utility>

namespace coalix::detail {
namespace {

constexpr double kLeastBreach = 0.04;

/// A star's entries grow with the square of its rays.
constexpr std::size_t kMostRays = 8;

struct Ray {
  int agent;
  /// What she would add to the star's sum.
  double gain;
};

void add_star(CliqueRelaxation& relaxation, int centre, std::span<const int> rays) {
  std::vector<AgentPair> added;
  std::vector<AgentPair> subtracted;
  std::uint64_t key = scramble(~static_cast<std::uint64_t>(centre));
  for (std::size_t i = 0; i < rays.size(); ++i) {
    key += scramble(rays[i] + 1);
    added.emplace_back(centre, rays[i]);
    for (const int other : rays.first(i)) subtracted.emplace_back(other, rays[i]);
  }
  relaxation.add_row(added, subtracted, 1, key | 1);
}

}  // namespace

std::size_t add_stars(CliqueRelaxation& relaxation, int agents, int centre, int tries, Dice& dice) {
  std::vector<Ray> near;
  for (int agent = 0; agent < agents; ++agent) {
    const double share = agent != centre ? relaxation.share(centre, agent) : 0;
    if (share <= kLeastBreach) continue;
    near.push_back({agent, share});
    std::swap(near.back(), near[dice.below(static_cast<int>(near.size()))]);
  }
  std::size_t read = agents;
  for (int first = 0; first < std::min<int>(tries, static_cast<int>(near.size())); ++first) {
    std::vector<Ray> open = near;
    std::ranges::rotate(open, open.begin() + first);
    std::vector<int> rays;
    double sum = 0;
    for (auto next = open.begin(); next != open.end() && rays.size() < kMostRays;) {
      const Ray ray = std::exchange(*next, {next->agent, 0});
      rays.push_back(ray.agent);
      sum += ray.gain;
      read += open.size();
      for (Ray& other : open) other.gain -= relaxation.share(ray.agent, other.agent);
      std::erase_if(open, [](const Ray& other) { return other.gain <= kLeastBreach; });
      next = std::ranges::max_element(open, {}, &Ray::gain);
    }
    if (sum > 1 + kLeastBreach) add_star(relaxation, centre, rays);
  }
  return read;
}

}  // namespace coalix::detail
