// Races a layout of our own against the built-in ones: race [largest n]
#include <coalix/bench.hpp>
#include <coalix/layouts/make_runner.hpp>
#include <iostream>
#include <string>

#include "reversed.hpp"

int main(int argc, char** argv) {
  coalix::BenchOptions options;
  options.layouts.push_back(coalix::make_runner<ReversedLayout>());

  const int largest = argc > 1 ? std::stoi(argv[1]) : 22;
  for (int n = largest - 2; n <= largest; ++n) {
    options.games.push_back(coalix::generate("uniform", n));
  }
  options.title = "uniform";

  const coalix::BenchReport report = coalix::benchmark(options);
  std::cout << coalix::to_text(report);
  coalix::write_report(report, "report");
  return report.optima_agree ? 0 : 1;
}
