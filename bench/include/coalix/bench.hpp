// Races layouts against each other, as `coalix bench` does.
#pragma once

#include <coalix/coalix.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace coalix {

/// What takes each coalition on the GPU, in the level-by-level DP.
enum class Mapping : std::uint8_t { thread, block };

/// One setting, or several to try in turn.
template <class T>
struct Sweep : std::vector<T> {
  using std::vector<T>::vector;
  Sweep(T only) : std::vector<T>{only} {}
};

struct BenchOptions {
  /// Each with a different number of agents.
  std::vector<Game> games;
  /// What the report calls the games.
  std::string title = "games";
  std::vector<LayoutRunner> layouts = builtin_layouts();
  /// With `automatic`, the CPU and any GPU.
  Device device = Device::automatic;
  /// The GPU runs each level-by-level layout with each mapping and each block size.
  Sweep<Mapping> mapping = Mapping::thread;
  /// Powers of two from 32 to 1024.
  Sweep<int> block_size = 256;
  /// For the CPU's tables.
  bool huge_pages = false;
  int repeats = 3;
  /// In seconds, for the whole race. The quickest runs go first, and what would overrun is skipped.
  double budget = 45;
  /// These three are as in Options.
  bool minimize = false;
  int threads = 0;
  std::function<bool(const Progress&)> progress = {};
  /// How to run this race again, for the report.
  std::string command = {};
};

/// How the GPU runs a level-by-level layout.
struct Launch {
  Mapping mapping = Mapping::thread;
  int block_size = 0;

  bool operator==(const Launch&) const = default;
};

/// One layout on one device and one game. Figures that were not measured are NaN.
struct Measurement {
  /// The layout `tiled` runs twice: in 32 bits like the others, and as `tiled-16` in 16.
  std::string layout;
  Device device = Device::cpu;
  int agents = 0;
  /// Why it did not run. Empty if it did.
  std::string skipped = {};
  double splittings = 0;
  /// The time spent on those: the repeats' median, least and most.
  double seconds = std::numeric_limits<double>::quiet_NaN();
  double least_seconds = std::numeric_limits<double>::quiet_NaN();
  double most_seconds = std::numeric_limits<double>::quiet_NaN();
  /// The median time of the whole solve.
  double solve_seconds = std::numeric_limits<double>::quiet_NaN();
  /// NaN too if the game is infeasible.
  double optimum = std::numeric_limits<double>::quiet_NaN();
  int score_bits = 32;
  /// All the scores that the splittings read and write.
  double table_bytes = 0;
  std::optional<Launch> launch = {};
};

struct Cache {
  std::string name;
  /// Of one such cache, where each core has its own.
  double bytes = 0;
};

struct BenchDevice {
  Device device = Device::cpu;
  std::string name;
  /// 32-bit add+max steps a second on registers alone, as measured.
  double ceiling = 0;
  /// The same in 16 bits.
  double ceiling_16 = 0;
  /// Each is empty if the system does not tell.
  std::string model = {};
  std::string driver = {};
  /// The smallest first.
  std::vector<Cache> caches = {};
};

struct BenchReport {
  /// The options, less the games and the callback.
  BenchOptions options;
  std::vector<BenchDevice> devices = {};
  /// By device, then by size, then by layout.
  std::vector<Measurement> measurements = {};
  /// Whether every run of each game found the same optimum.
  bool optima_agree = true;
  bool interrupted = false;
  /// Why a GPU or a layout that was wanted took no part. If nothing could, `devices` is empty.
  std::vector<std::string> notes = {};
  /// What compiled the library.
  std::string compiler = {};
};

/// Throws InputError for options that are not valid, and whatever `solve` throws.
COALIX_API BenchReport benchmark(const BenchOptions& options);

/// A table of times and one of rates, for each device.
COALIX_API std::string to_text(const BenchReport& report);

/// Writes bench.csv, bench.json, bench.html and an SVG file for each chart, each whole or not at
/// all. Makes the folder if need be. Throws InputError if it cannot.
COALIX_API void write_report(const BenchReport& report, const std::filesystem::path& folder);

}  // namespace coalix
