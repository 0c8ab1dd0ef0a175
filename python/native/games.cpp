// Making games, and solving them.
#include <fmt/format.h>
#include <nanobind/stl/pair.h>

#include <coalix/coalix.hpp>

#include "arrays.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "device/cuda/gpu.hpp"
#include "function.hpp"
#include "io/list_draft.hpp"
#include "io/matrix.hpp"
#include "io/named_rules.hpp"
#include "io/start.hpp"
#include "io/vector.hpp"
#include "keywords.hpp"
#include "verify/verify.hpp"

namespace coalix::python {
namespace {

using namespace detail;

Reading read_file(const nb::bytes& file, ReadOptions options) {
  const std::string path = path_of(file);
  Reading reading = interruptibly([&](const Poll& poll) {
    options.poll = poll;
    return blaming(file_label(path), [&] { return read_game(path, options); });
  });
  reading.description = fmt::format("{}, read as {}", file_label(path), reading.description);
  return reading;
}

Reading generated(nb::handle name, nb::handle agents, nb::handle seed) {
  return {generate(text_of(name), number_of<int>("agents", agents),
                   number_of<std::uint64_t>("seed", seed)),
          fmt::format("{} with seed {}", text_of(name), text_of(seed)),
          {}};
}

Reading from_table(const Array& array, const ReadOptions& options) {
  Table table = array.table();
  const std::string kind = "an array of " + type_name(table.type);
  const std::optional<int> gpu = array.gpu();
  if (gpu || !is_vector_length(array.length(), {})) table.agents = agents_of_table(array.length());
  if (!gpu) return read_vector(table, array.length(), {}, kind, options);

  if (options.order == Order::size) throw InputError("a table on a GPU must be in binary order");
  if (!options.names.empty() && std::cmp_not_equal(options.names.size(), table.agents)) {
    throw InputError(fmt::format("the table has {}, but `names` has {}",
                                 format_count(table.agents, "agent"), options.names.size()));
  }
  return {GameAccess::make(gpu_table_source(table, *gpu), options.names),
          fmt::format("{} on GPU {}", kind, *gpu),
          {}};
}

Reading from_list(const SparseRows& rows, ReadOptions options) {
  const WithoutGil released;
  ListDraft list;
  list.names = std::move(options.names);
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
  return finish_list(std::move(list), "a list", options.missing.value_or(Missing::forbid));
}

/// `cells` are those of a square matrix. Mirrored ones may differ by more if they were floats.
Reading from_pairs(const HostVector<double>& cells, std::size_t side, bool of_floats,
                   const ReadOptions& options) {
  check_options(Format::matrix, options);
  check_matrix_size(side);
  Matrix matrix{default_names(side, 0, options),
                {cells.data(), cells.data() + cells.size()},
                std::vector<std::size_t>(side),
                "of pair weights"};
  if (of_floats) matrix.rounding = 1e-6;
  return read_matrix(std::move(matrix), options);
}

Reading from_function(int agents, nb::callable function, Labels names) {
  return {GameAccess::make(vectorised_source(agents, std::move(function)), std::move(names)),
          "a function",
          {}};
}

Reading from_callable(int agents, nb::callable function, Labels names) {
  return {GameAccess::make(costly_source(agents, std::move(function)), std::move(names)),
          "a callable",
          {}};
}

/// Returns notes.
template <class AnyOptions>
std::vector<std::string> add_rules(const Reading& reading, const NamedRules& rules,
                                   AnyOptions& options) {
  return printable_all(interruptibly(
      [&](const Poll& poll) { return add_named_rules(rules, reading.game, poll, options); }));
}

nb::tuple coalition_tuple(const Coalition& coalition) {
  return nb::make_tuple(coalition.members, coalition.value, coalition.line);
}

nb::list coalition_list(const std::vector<Coalition>& coalitions) {
  nb::list list;
  for (const Coalition& coalition : coalitions) list.append(coalition_tuple(coalition));
  return list;
}

nb::dict solve_game(const Reading& reading, Options options,
                    const std::optional<std::vector<reference::ClaimedCoalition>>& start,
                    bool only_shares, nb::handle report) {
  if (start) options.start = find_start(*start, reading.game);
  options.minimize = reading.minimizes(options.minimize, options.maximize);
  KeptInterrupt kept;
  const auto solve_to_stop = [only_shares](const Game& game, Options watched) {
    watched.progress = [tell = watched.progress](const Progress& now) {
      try {
        return KeptInterrupt::as_stop([&] { return tell(now); });
      } catch (const Stopped&) {
        return false;
      }
    };
    if (!only_shares) return solve(game, watched);
    const std::vector<Coalition> partition = std::exchange(watched.start, {});
    return share(game, watched, partition);
  };
  const Result result = on_unchanged(
      reading, [&] { return interruptibly(solve_to_stop, reading.game, options, report); });
  nb::list alternatives;
  for (const Alternative& alternative : result.alternatives) {
    check_signals();
    alternatives.append(nb::make_tuple(alternative.value, coalition_list(alternative.coalitions)));
  }
  nb::dict fields = ending_of(result);
  fields["interrupt"] = kept.interrupt;
  fields["minimize"] = options.minimize;
  fields["value"] = result.value;
  fields["bound"] = result.bound;
  fields["gap"] = result.gap;
  fields["coalitions"] = coalition_list(result.coalitions);
  fields["method"] = to_string(result.method);
  fields["layout"] = result.layout;
  fields["prices"] = result.prices;
  fields["alternatives"] = alternatives;
  fields["payoffs"] = result.payoffs;
  fields["epsilon"] = result.epsilon;
  fields["blocking"] = result.blocking ? nb::object(coalition_tuple(*result.blocking)) : nb::none();
  fields["alone"] = result.alone;
  fields["errors"] = result.errors;
  fields["tempted"] = result.tempted ? nb::object(coalition_tuple(*result.tempted)) : nb::none();
  fields["excess"] = result.excess;
  fields["shared"] = only_shares;
  fields["notes"] = printable_all(result.notes);
  return fields;
}

nb::tuple cover_game(const Reading& reading, Options options) {
  options.minimize = reading.minimizes(options.minimize, options.maximize);
  Cover cover = on_unchanged(
      reading, [&] { return interruptibly(superadditive_cover, reading.game, options); });
  auto* values = new std::vector(std::move(cover.values));
  const nb::capsule owner(
      values, [](void* owned) noexcept { delete static_cast<std::vector<double>*>(owned); });
  return nb::make_tuple(to_string(cover.status), cover.message,
                        nb::ndarray<nb::numpy, double>(values->data(), {values->size()}, owner));
}

nb::tuple verify_game(const Reading& reading, const reference::Claim& claim,
                      reference::VerifyOptions options) {
  const Source& source = GameAccess::source(reading.game);
  require_on_host(source);
  // The check reads values one by one, and only a function that is watched keeps them.
  const std::shared_ptr kept = source.watched([] {});
  const Game game = kept ? GameAccess::make(kept, reading.game.names()) : reading.game;
  options.minimize = reading.sense ? reading.sense == Sense::minimize : options.minimize;
  options.threads = choose_threads(options.threads);
  const auto check = [&](const Poll& poll) {
    options.progress = [&](double) { poll(); };
    return reference::verify(game, claim, options);
  };
  return tuple_of(on_unchanged(reading, [&] { return interruptibly(check); }));
}

nb::dict solve_rows(const Tables& games, BatchOptions options, nb::handle values,
                    nb::handle labels) {
  const auto agents = static_cast<std::size_t>(games.bits());
  options.values = room_in<double>(values, {games.size()}, "the values");
  options.labels = room_in<std::int8_t>(labels, {games.size(), agents}, "the labels");
  const BatchResult result = interruptibly(solve_batch, games, options);
  nb::dict fields = ending_of(result);
  fields["finished"] = result.finished;
  return fields;
}

}  // namespace

void bind_games(nb::module_& module) {
  const auto any = nb::arg().none();
  module.def("check_matrix_size", check_matrix_size);
  nb::class_<Reading>(module, "Game")
      .def_static("read", read_file)
      .def_static("generate", generated, any, any, any)
      .def_static("from_table", from_table)
      .def_static("from_list", from_list)
      .def_static("from_pairs", from_pairs)
      .def_static("from_function", from_function)
      .def_static("from_callable", from_callable)
      .def_prop_ro("agents", [](const Reading& self) { return self.game.agents(); })
      .def_prop_ro("names", [](const Reading& self) { return self.game.names(); })
      .def_prop_ro("description", [](const Reading& self) { return printable(self.description); })
      .def_prop_ro("notes", [](const Reading& self) { return printable_all(self.notes); })
      .def("add_rules", add_rules<Options>)
      .def("add_rules", add_rules<reference::VerifyOptions>)
      .def("solve", solve_game, nb::arg(), any, nb::arg(), any)
      .def("cover", cover_game)
      .def("verify", verify_game);
  nb::class_<Tables>(module, "Batch")
      .def("__init__",
           [](Tables* self, const Array& array, const ReadOptions& options) {
             new (self) Tables(array.rows("game", options.order));
           })
      .def_prop_ro("shape", [](const Tables& self) { return std::pair(self.size(), self.bits()); })
      .def("solve", solve_rows);
}

}  // namespace coalix::python
