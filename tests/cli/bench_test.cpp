// The race of the layouts, and its report.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <coalix/bench.hpp>
#include <coalix/layouts/make_runner.hpp>
#include <coalix/layouts/natural.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "device/cpu/cpu.hpp"
#include "device/cuda/level_plan.hpp"
#include "race/figures.hpp"
#include "race/warp.hpp"
#include "support/files.hpp"
#include "support/games.hpp"

namespace coalix::test {
namespace {

using namespace detail;
using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

struct RudeLayout : NaturalLayout {
  static constexpr std::string_view name = "=<b>\"x\",\033";
};

/// No bijection for an odd number of agents.
class EvenLayout {
 public:
  static constexpr std::string_view name = "even";
  explicit EvenLayout(int agents) : odd_(agents % 2) {}
  [[nodiscard]] std::uint32_t index(std::uint32_t set) const { return set | odd_; }

 private:
  std::uint32_t odd_;
};

TEST_ON_EACH_DEVICE(races, "A race measures each layout that can run, at each size") {
  // The first pass alone would prove the second game.
  const BenchReport report =
      benchmark({.games = {generate("ndcs", 12), Game::from_table(nasty_game("all ties", 9, 1))},
                 .device = device,
                 .repeats = 2,
                 .budget = 600});
  REQUIRE(report.devices.size() == 1);
  CHECK((report.devices[0].ceiling > 0 && report.devices[0].ceiling_16 > 0));
  if (device == Device::gpu) CHECK_THAT(report.devices[0].driver, ContainsSubstring("CUDA"));
  CHECK(report.optima_agree);
  REQUIRE(report.measurements.size() == (device == Device::gpu ? 12 : 8));
  CHECK(std::ranges::is_sorted(report.measurements, {}, &Measurement::agents));
  for (const Measurement& m : report.measurements) {
    CAPTURE(m.layout, m.agents, m.skipped);
    CHECK(m.optimum == (m.agents == 9 ? 9 : solve(generate("ndcs", 12)).value));
    CHECK((0 < m.least_seconds && m.least_seconds <= m.seconds && m.seconds <= m.most_seconds));
    CHECK(m.seconds < m.solve_seconds);
    CHECK(m.score_bits == (m.layout == "tiled-16" ? 16 : 32));
    if (m.agents > 9) continue;
    CHECK(m.splittings == (m.layout.starts_with("tiled") ? 3280 : 9330));
    CHECK(m.table_bytes == (m.layout.starts_with("tiled") ? 384.0 : 512.0) * m.score_bits / 8);
  }
}

TEST_CASE("A sweep runs each level layout with each launch, and tiled with none", "[gpu]") {
  skip_without_gpu();
  const BenchReport report =
      benchmark({.games = {generate("uniform", 14)},
                 .layouts = {builtin_layout("natural"), builtin_layout("tiled")},
                 .device = Device::gpu,
                 .mapping = {Mapping::thread, Mapping::block},
                 .block_size = {64, 256}});
  CHECK(report.optima_agree);
  CHECK(report.measurements.size() == 6);
  CHECK(sweep_times(sweep_of(report)).size() == 5);
}

TEST_CASE("A race skips what would overrun its budget, or cannot fit") {
  const BenchReport report = benchmark({.games = {generate("uniform", 8), generate("uniform", 30)},
                                        .layouts = {builtin_layout("natural")},
                                        .device = Device::cpu,
                                        .budget = 60});
  CHECK(report.measurements.at(0).skipped.empty());
  CHECK(report.measurements.at(1).skipped == "over the budget");
  CHECK(std::isnan(report.measurements.at(1).seconds));
  CHECK_THAT(to_text(report), ContainsSubstring("Skipped natural from n = 30: over the budget."));

  const BenchReport large = benchmark({.games = {generate("uniform", 33)},
                                       .layouts = {builtin_layout("natural")},
                                       .device = Device::cpu});
  CHECK_THAT(large.measurements.at(0).skipped, ContainsSubstring("can hold 32 agents"));
}

TEST_CASE("A race names the layouts that it leaves out, and needs none to serve other sizes") {
  const BenchReport report =
      benchmark({.games = {generate("uniform", 14)},
                 .layouts = {builtin_layout("readonly"), make_runner<EvenLayout>()},
                 .device = Device::cpu});
  CHECK(report.measurements.at(0).skipped.empty());
  CHECK_THAT(to_text(report), ContainsSubstring("readonly needs a GPU"));
}

TEST_CASE("The knobs reach the kernels' plans and the CPU's pages") {
  const auto lane_bits = [](Launch launch) {
    return gpu_level(20, 26, tuning_of(launch)).lane_bits;
  };
  CHECK(lane_bits({Mapping::thread, 256}) == 0);
  CHECK(lane_bits({Mapping::block, 64}) == 6);
  CHECK(launches_of({.games = {}, .mapping = Mapping::block, .block_size = 64}) ==
        std::vector<Launch>{{Mapping::block, 64}});

  if (!std::filesystem::exists("/sys/kernel/mm/transparent_hugepage")) {
    SKIP("the kernel has no huge pages");
  }
  const bool huge_pages = GENERATE(false, true);
  const Game game = generate("uniform", 1);
  const auto backend = cpu_backend(GameAccess::source(game), Sense::maximize, 1, huge_pages);
  const Buffer<double> table = backend->dp_kernels(Verbatim{})->allocate(bit(23));
  std::ifstream maps("/proc/self/smaps");
  const std::string start = fmt::format("{:x}-", std::bit_cast<std::uintptr_t>(table.get()));
  std::string flags;
  while (std::getline(maps, flags) && !flags.starts_with(start)) {
  }
  while (std::getline(maps, flags) && !flags.starts_with("VmFlags")) {
  }
  CHECK_THAT(flags, ContainsSubstring(huge_pages ? " hg" : " nh"));
}

TEST_CASE("A race that measures nothing ends with the limit's exit code") {
  CHECK(shell(Folder(), "coalix bench -n 28 --device cpu --budget 0.001").exit == 4);
  CHECK(shell(Folder(), "coalix bench -n 50").exit == 5);
}

TEST_CASE("A race can be cancelled") {
  const BenchReport report =
      benchmark({.games = {generate("uniform", 14)}, .progress = [](auto&) { return false; }});
  CHECK(report.interrupted);
  CHECK(std::ranges::count(report.measurements, "interrupted", &Measurement::skipped) ==
        std::ssize(report.measurements));
}

TEST_CASE("A race notices optima that differ") {
  // The table changes under the race, which no layout could do.
  Values values = nasty_game("uniform", 6, 1);
  const auto meddle = [&](const Progress&) {
    values.back() += 100;
    return true;
  };
  const BenchReport report = benchmark({.games = {Game::from_table(values)},
                                        .layouts = {builtin_layout("tiled")},
                                        .device = Device::cpu,
                                        .progress = meddle});
  CHECK_FALSE(report.optima_agree);
  CHECK_THAT(to_text(report), ContainsSubstring("DISAGREE"));
}

TEST_CASE("The tables say how the tiled layout's lead divides") {
  const BenchReport report{
      .options = {},
      .devices = {{Device::gpu, "Chip", 1e12}},
      .measurements = {{"natural", Device::gpu, 20, "", 3e9, 0.3, 0.3, 0.3, 0.4, 1},
                       {"tiled", Device::gpu, 20, "", 1e9, 0.002, 0.002, 0.002, 0.003, 1},
                       {"natural", Device::gpu, 21, "over the budget"},
                       {"tiled", Device::gpu, 21, "", 3e9, 0.006, 0.006, 0.006, 0.007, 1}}};
  CHECK_THAT(to_text(report), ContainsSubstring(R"(GPU: Chip
   n  natural    tiled
  20   300 ms  2.00 ms
  21        -  6.00 ms

   n = 20  splittings  a second  ceiling  share  whole solve
  natural      3.00 G    10.0 G   1.00 T  1.00%       400 ms
    tiled      1.00 G     500 G   1.00 T  50.0%      3.00 ms

tiled is 150x as fast as natural, the best of the rest: 3.00x from fewer splittings, 50.0x from keeping operands in registers and shared memory.
)"));
}

/// A block takes twice as long as a thread, and a block of 256 three times as long as one of 64.
BenchReport swept_report() {
  BenchReport report{
      .options = {.games = {},
                  .mapping = {Mapping::thread, Mapping::block},
                  .block_size = {64, 256}},
      .devices = {{Device::gpu, "Chip", 1e12, 2e12, "Chip 9", "1.2", {{"L2", 0x1p22}}}},
      .compiler = "CC 3"};
  for (const int n : {20, 21}) {
    const auto add = [&](const char* layout, double seconds, int bits,
                         std::optional<Launch> launch) {
      report.measurements.push_back({layout, Device::gpu, n, "", 1e9, seconds, seconds / 2,
                                     seconds * 2, seconds, 1, bits, std::ldexp(bits / 8, n),
                                     launch});
    };
    for (const Launch launch : launches_of(report.options)) {
      add("natural",
          (launch.mapping == Mapping::block ? 2 : 1) * (launch.block_size == 256 ? 3 : 1), 32,
          launch);
    }
    add("tiled", 0.002, 32, std::nullopt);
    add("tiled-16", 0.001, 16, std::nullopt);
  }
  return report;
}

TEST_CASE("A sweep's report has a part for each launch, and compares them") {
  const BenchReport report = swept_report();
  CHECK_THAT(to_text(report), ContainsSubstring(R"(GPU: Chip, a block each, in blocks of 64
   n  natural    tiled  tiled-16
  20   2.00 s  2.00 ms   1.00 ms
)") && ContainsSubstring(R"(n = 21  natural
   a thread each, in blocks of 64   1.00 s
  a thread each, in blocks of 256   3.00 s
    a block each, in blocks of 64   2.00 s
   a block each, in blocks of 256   6.00 s
)"));
  CHECK_THAT(to_text(report),
             ContainsSubstring("tiled-16      1.00 G    1.00 T   2.00 T  50.0%") &&
                 ContainsSubstring("is 2.00x as fast as tiled") &&
                 ContainsSubstring("L2 cache: natural from n = 21, tiled from n = 21.") &&
                 ContainsSubstring("The GPU is Chip 9, L2 4 MiB, driver 1.2."));

  const Folder folder;
  write_report(report, folder.path());
  CHECK(folder.list().size() == 3 + 2 * 4 + 1);
  CHECK_THAT(folder.read("bench-gpu-sweep.svg"), ContainsSubstring(">natural, block<"));
  CHECK_THAT(folder.read("bench-gpu-block-64-rate.svg"), ContainsSubstring(">L2<") &&
                                                             ContainsSubstring("spread") &&
                                                             ContainsSubstring("16 bits"));
  CHECK_THAT(folder.read("bench.csv"),
             ContainsSubstring(",32,4194304,block,256\n") && ContainsSubstring(",16,2097152,,\n"));
  const Json json = Json::parse(folder.read("bench.json"));
  CHECK(json["block_size"] == Json{64, 256});
  CHECK(json["devices"][0]["cache_bytes"]["L2"] == 1 << 22);
  CHECK(json["compiler"] == "CC 3");
}

TEST_CASE("A report says from which size a table is larger than a cache, raced or not") {
  BenchReport report = swept_report();
  report.devices.front().caches = {{"L1", 0x1p15}};
  CHECK_THAT(to_text(report), ContainsSubstring("L1 cache: natural from n = 14, tiled from n = 14, "
                                                "tiled-16 from n = 15."));
}

TEST_CASE("A report leaves no charts of an earlier one, and touches no other file") {
  const Folder folder;
  BenchReport report = swept_report();
  write_report(report, folder.path());
  folder.write("bench-gpu-time-final.svg", "mine");
  report.measurements.clear();
  write_report(report, folder.path());
  CHECK(folder.list().size() == 3 + 1);
  CHECK(folder.read("bench-gpu-time-final.svg") == "mine");
}

TEST_CASE("The report's files hold the measurements, and users' text stays text") {
  const BenchReport report =
      benchmark({.games = {generate("uniform", 9), generate("uniform", 10)},
                 .title = "<script>alert(1)</script>",
                 .layouts = {make_runner<RudeLayout>(), builtin_layout("tiled")},
                 .device = Device::cpu});
  const Folder folder;
  write_report(report, folder.path());
  CHECK(folder.list() == std::vector<std::string>{"bench-cpu-rate.svg", "bench-cpu-time.svg",
                                                  "bench.csv", "bench.html", "bench.json"});

  const Json json = Json::parse(folder.read("bench.json"));
  CHECK(json["measurements"].size() == 6);
  CHECK(json["measurements"][0]["layout"] == RudeLayout::name);
  CHECK(json["measurements"][3]["seconds"] == report.measurements[3].seconds);
  CHECK_THAT(folder.read("bench.csv"),
             Catch::Matchers::StartsWith("layout,device,agents,seconds,") &&
                 ContainsSubstring("\n\"'=<b>\"\"x\"\",\\u001b\",cpu,9,"));
  const std::string page = folder.read("bench.html");
  CHECK_THAT(page, ContainsSubstring("<polyline") && ContainsSubstring("&#60;script&#62;"));
  for (const char* absent : {"<script", "<b>", "src=", "href=", "nan", "\033"}) {
    CHECK_THAT(page + folder.read("bench-cpu-time.svg"), !ContainsSubstring(absent));
  }
  CHECK_THAT(to_text(report), !ContainsSubstring("\033"));
}

TEST_CASE("A warp's footprint follows the layout's addresses") {
  const std::vector<Footprint> footprints =
      warp_footprints(builtin_layouts(), 24, {.block_per_coalition = true});
  const Footprint& natural = footprints.at(0);
  const Footprint& cardinality = footprints.at(1);
  CHECK(natural.entries.size() == 32);
  CHECK(footprints.at(3).entries == natural.entries);
  // Five members span two to the number of gaps among them, in sectors of three agents.
  CHECK((natural.sectors > 4 && natural.sectors < 12 && natural.lines < natural.sectors));
  // A warp's 32 subsets have six sizes, which lie apart in this layout.
  CHECK(cardinality.lines >= 6);
  CHECK(footprints.at(4).lines <= 4);
}

TEST_CASE("bench races on a generator or a file, and writes its report") {
  const Folder folder;
  const Run generated =
      shell(folder,
            "coalix bench -n 6..7,9 --generate trucks --seed 3 --layouts tiled,cardinality "
            "--device cpu --mapping block --block-size 64 --huge-pages --repeats 1");
  CHECK(generated.exit == 0);
  CHECK_THAT(generated.out, ContainsSubstring("trucks with seed 3") &&
                                ContainsSubstring("1 run. CPU: asking for huge pages.\n") &&
                                ContainsSubstring("All optima agree, over 9"));
  const Json json = Json::parse(folder.read("coalix-bench/bench.json"));
  CHECK((json["mapping"] == "block" && json["block_size"] == 64 && json["huge_pages"] == true));

  folder.write("a.txt", "7 6 1 3 1 7 2");
  const std::string command = "coalix bench a.txt --order size --block-size 32,64 -o 'deep/e r'";
  CHECK(shell(folder, command).exit == 0);
  const Json of_file = Json::parse(folder.read("deep/e r/bench.json"));
  CHECK(of_file["measurements"][0]["optimum"] == 14);
  CHECK(of_file["command"] == command);
}

TEST_CASE("bench refuses what it cannot do, and writes nothing") {
  const auto [arguments, exit, message] = GENERATE(table<std::string, int, std::string>({
      {"-n 20..16", 2, "16..26"},
      {"--layouts natural,morton", 2, "no layout 'morton'"},
      {"--layouts tiled,tiled", 2, "two layouts"},
      {"--layouts texture --device cpu", 2, "texture needs a GPU"},
      {"--layouts texture", 5, "natural, cardinality and tiled"},
      {"--device gpu", 5, "cannot use a GPU"},
      {"--block-size 100", 2, "power of two"},
      {"--block-size 64,,128", 2, "--block-size takes sizes such as"},
      {"--block-size 64,48", 2, "not 48"},
      {"--block-size 64,128,64", 2, "64 is listed twice"},
      {"--mapping block,block", 2, "block is listed twice"},
      {"--layouts tiled-16", 2, "choose tiled"},
      {"--mapping thread,warp", 2, "not 'warp'"},
      {"--repeats 0", 2, "repeats"},
      {"a.npy -n 4", 2, "do not apply to a file"},
      {"-o /dev/null/x", 2, "not a folder"},
  }));
  const Folder folder;
  const Run run = shell(folder, "CUDA_VISIBLE_DEVICES= coalix bench " + arguments);
  CHECK(run.exit == exit);
  CHECK_THAT(run.err, ContainsSubstring(message));
  CHECK(folder.list().empty());
}

TEST_CASE("bench finds what is in the way of its report before it races") {
  const std::string name = GENERATE("bench.csv", "bench-cpu-time.svg", "bench-gpu-rate.svg");
  CAPTURE(name);
  const Folder folder;
  const Run blocked = shell(folder, "mkdir " + name + " && coalix bench -n 6 -o .");
  CHECK((blocked.exit == 2 && blocked.out.empty()));
  CHECK_THAT(blocked.err, ContainsSubstring("not a regular file"));

  const Folder other;
  other.write(name, "7 6 1 3 1 7 2");
  const Run on_input = shell(other, "coalix bench --format text --order size -o . " + name);
  CHECK((on_input.exit == 2 && on_input.out.empty()));
  CHECK_THAT(on_input.err, ContainsSubstring("it is the input"));
  CHECK(other.read(name) == "7 6 1 3 1 7 2");
}

TEST_CASE("A list that is too wide for a table is not raced") {
  BenchOptions options;
  options.games.push_back(Game::from_list(80, {{{0, 79}, 1}}));
  CHECK_THROWS_AS(benchmark(options), InputError);
}

}  // namespace
}  // namespace coalix::test
