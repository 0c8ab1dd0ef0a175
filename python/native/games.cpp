// Making games, and solving them.
#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <coalix/coalix.hpp>

#include "arrays.hpp"
#include "base/text.hpp"
#include "device/cuda/gpu.hpp"
#include "function.hpp"
#include "io/edge_list.hpp"
#include "io/list_draft.hpp"
#include "io/matrix.hpp"
#include "io/name_index.hpp"
#include "io/result_file.hpp"
#include "io/vector.hpp"
#include "load.hpp"
#include "model/book.hpp"
#include "outcome.hpp"
#include "plan/choose.hpp"
#include "verify/verify.hpp"

namespace coalix::python {
namespace {

using namespace detail;
using Names = std::vector<std::string>;
using Groups = std::vector<std::vector<int>>;
using Links = std::vector<std::pair<int, int>>;

ReadOptions reading_options(const Flags& flags, Names names) {
  ReadOptions options = flags.as<cli::SolveCommand>().game.reading;
  options.names = std::move(names);
  return options;
}

Reading read_file(const nb::bytes& path, const Flags& flags, Names names) {
  const cli::GameArgument file{path_of(path), {}, reading_options(flags, std::move(names))};
  return interruptibly([&](const Poll& poll) {
    return cli::blaming(cli::origin_of(file), [&] { return cli::load(file, poll); });
  });
}

Reading generated(const Flags& flags) {
  return cli::load(flags.as<cli::SolveCommand>().game, [] {});
}

Reading from_table(const Array& array, const Flags& flags, Names names) {
  const ReadOptions options = reading_options(flags, std::move(names));
  Table table = array.table();
  const std::string kind = "an array of " + type_name(table.type);
  const std::optional<int> gpu = array.gpu();
  if (gpu || !is_vector_length(array.length(), {})) table.agents = agents_of_table(array.length());
  if (!gpu) return read_vector(table, array.length(), {}, kind, options);

  if (options.order == Order::size) throw InputError("a table on a GPU must be in binary order");
  if (!options.names.empty() && std::cmp_not_equal(options.names.size(), table.agents)) {
    throw InputError(fmt::format("the table has {}, but --names has {}",
                                 format_count(table.agents, "agent"), options.names.size()));
  }
  return {GameAccess::make(gpu_table_source(table, *gpu), options.names),
          fmt::format("{} on GPU {}", kind, *gpu),
          {}};
}

Reading from_list(const SparseRows& rows, const Flags& flags, Names names) {
  const Missing missing = reading_options(flags, {}).missing.value_or(Missing::forbid);
  const WithoutGil released;
  ListDraft list;
  list.names = std::move(names);
  list.members.assign(rows.indices.data(), rows.indices.data() + rows.indices.size());
  list.values.assign(rows.values.data(), rows.values.data() + rows.size());
  std::vector<std::size_t> last_line(list.names.size());
  for (std::size_t line = 1; line <= rows.size(); ++line) {
    for (const int agent : rows[line - 1]) {
      if (std::exchange(last_line[agent], line) != line) continue;
      throw InputError(
          fmt::format("line {}: {} is named twice; drop one", line, quote(list.names[agent])));
    }
    list.entries.push_back({static_cast<std::size_t>(rows.ends(line - 1)), line});
  }
  return finish_list(std::move(list), "a list", missing);
}

/// `cells` are those of a square matrix. Mirrored ones may differ by more if they were floats.
Reading from_pairs(const HostVector<double>& cells, std::size_t side, bool of_floats,
                   const Flags& flags, Names names) {
  const ReadOptions options = reading_options(flags, std::move(names));
  check_matrix_size(side);
  Matrix matrix{default_names(side, options),
                {cells.data(), cells.data() + cells.size()},
                std::vector<std::size_t>(side),
                "of pair weights"};
  if (of_floats) matrix.rounding = 1e-6;
  return read_matrix(std::move(matrix), options);
}

Reading from_function(int agents, nb::callable function, Names names) {
  return {GameAccess::make(vectorised_source(agents, std::move(function)), std::move(names)),
          "a function",
          {}};
}

std::pair<Links, Names> read_links(const Reading& game, const nb::bytes& file) {
  const std::string path = path_of(file);
  const EdgeList graph = interruptibly([&](const Poll& poll) {
    return cli::blaming(path, [&] {
      return parse_edges_among(game.game.names(), as_utf8(open_file(path, poll).bytes), poll);
    });
  });
  Links links;
  for (const Edge& edge : graph.edges) links.emplace_back(edge.a, edge.b);
  return {links, printable_all(graph.notes)};
}

/// A game, and all that is asked of it.
struct Task {
  Task(Reading read, const Flags& flags, Groups together, Groups apart,
       std::optional<Links> connected)
      : reading(std::move(read)), options(flags.as<cli::SolveCommand>().options) {
    options.minimize = options.minimize || reading.minimize;
    options.together = std::move(together);
    options.apart = std::move(apart);
    options.connected = std::move(connected);
  }

  Reading reading;
  Options options;
};

/// What `solve --json` prints, with numbers for names.
std::string solve_task(const Task& task) {
  const Game& game = task.reading.game;
  cli::Outcome outcome{
      task.options,
      on_unchanged(task.reading, [&] { return interruptibly(solve, game, task.options); }),
      cli::Input{numbered(game.agents()), {}}};
  outcome.notes = printable_all(outcome.result.notes);
  return cli::as_json(outcome, check_signals);
}

nb::tuple cover_task(const Task& task) {
  Cover cover = on_unchanged(task.reading, [&] {
    return interruptibly(superadditive_cover, task.reading.game, task.options);
  });
  auto* values = new std::vector(std::move(cover.values));
  const nb::capsule owner(
      values, [](void* owned) noexcept { delete static_cast<std::vector<double>*>(owned); });
  return nb::make_tuple(to_string(cover.status), cover.message,
                        nb::ndarray<nb::numpy, double>(values->data(), {values->size()}, owner));
}

nb::tuple verify_task(const Task& task, const std::string& result) {
  require_on_host(GameAccess::source(task.reading.game));
  const reference::Claim claim = parse_result(result, check_signals);
  const Options& rules = task.options;
  // The check reads values one by one, and only a function that is watched keeps them.
  const std::shared_ptr kept = GameAccess::source(task.reading.game).watched([] {});
  const Game game = kept ? GameAccess::make(kept, task.reading.game.names()) : task.reading.game;
  const auto check = [&](const Poll& poll) {
    return reference::verify(game, claim,
                             {.minimize = rules.minimize,
                              .max_size = rules.max_size,
                              .min_size = rules.min_size,
                              .max_coalitions = rules.max_coalitions,
                              .min_coalitions = rules.min_coalitions,
                              .together = rules.together,
                              .apart = rules.apart,
                              .connected = rules.connected,
                              .threads = choose_threads(rules.threads),
                              .progress = [&](double) { poll(); }});
  };
  return tuple_of(on_unchanged(task.reading, [&] { return interruptibly(check); }));
}

Tables games_in(const Array& array, const Flags& flags) {
  return array.rows("game", flags.as<cli::SolveCommand>().game.reading.order);
}

nb::dict solve_rows(const Array& array, const Flags& flags, nb::handle values, nb::handle labels) {
  const Tables games = games_in(array, flags);
  const auto agents = static_cast<std::size_t>(games.bits());
  const Options& options = flags.as<cli::SolveCommand>().options;
  const BatchResult result = interruptibly(
      solve_batch, games,
      BatchOptions{.minimize = options.minimize,
                   .device = options.device,
                   .threads = options.threads,
                   .time_limit = options.time_limit,
                   .values = room_in<double>(values, {games.size()}, "the values"),
                   .labels = room_in<std::int8_t>(labels, {games.size(), agents}, "the labels")});
  nb::dict fields = ending_of(result);
  fields["finished"] = result.finished;
  return fields;
}

}  // namespace

void bind_games(nb::module_& module) {
  nb::class_<Reading>(module, "Game")
      .def_static("read", read_file)
      .def_static("generate", generated)
      .def_static("from_table", from_table)
      .def_static("from_list", from_list)
      .def_static("from_pairs", from_pairs)
      .def_static("from_function", from_function)
      .def_prop_ro("agents", [](const Reading& self) { return self.game.agents(); })
      .def_prop_ro("names", [](const Reading& self) { return self.game.names(); })
      .def_prop_ro("description", [](const Reading& self) { return printable(self.description); })
      .def_prop_ro("notes", [](const Reading& self) { return printable_all(self.notes); })
      .def("read_links", read_links)
      .def("unknown", [](const Reading& self, const std::string& name) {
        return printable(NameIndex::of_game(self.game.names()).unknown(name));
      });
  nb::class_<Task>(module, "Task")
      .def(nb::init<const Reading&, const Flags&, Groups, Groups, std::optional<Links>>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("solve", solve_task)
      .def("cover", cover_task)
      .def("verify", verify_task);
  module.def("batch_shape", [](const Array& array, const Flags& flags) {
    const Tables games = games_in(array, flags);
    return std::pair(games.size(), games.bits());
  });
  module.def("solve_batch", solve_rows);
}

}  // namespace coalix::python
