#include <coalix/coalix.hpp>
#include <iostream>
#include <vector>

int main() {
  // Indexed by bitmask: {}, {0}, {1}, {0,1}, {2}, {0,2}, {1,2}, {0,1,2}.
  const std::vector<double> values{0, 2, 3, 4, 1, 6, 2, 8};
  const coalix::Result best = coalix::solve(coalix::Game::from_table(values));
  std::cout << coalix::to_string(best.status) << ": " << best.value << '\n';
  for (const coalix::Coalition& coalition : best.coalitions) {
    for (const int agent : coalition.members) std::cout << agent << ' ';
    std::cout << "earn " << coalition.value << '\n';
  }

  // The callback sees the progress, and cancels by returning false.
  coalix::Options options;
  options.progress = [](const coalix::Progress& progress) { return progress.seconds < 60; };
  const coalix::Result larger = coalix::solve(coalix::generate("ndcs", 18), options);
  std::cout << coalix::to_string(larger.status) << ": " << larger.value << '\n';

  try {
    coalix::Game::from_table({0, 1, 2});
  } catch (const coalix::InputError& error) {
    std::cout << "refused: " << error.what() << '\n';
  }
}
