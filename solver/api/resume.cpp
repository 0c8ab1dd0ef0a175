#include "api/resume.hpp"

#include "base/option_names.hpp"
#include "io/file.hpp"
#include "io/output_file.hpp"

namespace coalix::detail {
namespace {

void require_same_on_all(const Identity& own, std::string_view noun, Ranks& ranks) {
  for (int rank = 0; const Identity& other : ranks.gather(own)) {
    if (other.values != own.values || other.rules != own.rules) {
      throw InputError(fmt::format(
          "rank {} has read another {} or other rules; give all the same files", rank, noun));
    }
    ++rank;
  }
}

void require_of_this(const Identity& saved, const Identity& own, std::string_view noun) {
  if (saved.values == own.values && saved.rules == own.rules) return;
  throw InputError(
      saved.values != own.values
          ? fmt::format("it is the checkpoint of another {}; choose another place", noun)
          : fmt::format("it is the checkpoint of this {} under other rules, such as its sense or "
                        "its limits; give the same options as before, or choose "
                        "another place",
                        noun));
}

}  // namespace

void resume(const std::optional<std::filesystem::path>& path, double interval,
            std::string_view noun, const std::function<Identity(Scrutiny)>& identify,
            Context& context) try {
  Ranks& ranks = context.ranks();
  if (!(interval >= 0)) {
    throw InputError(fmt::format("{} must be 0 or more seconds", option_name("checkpoint_every")));
  }
  if (ranks.size() > 1) require_same_on_all(identify(Scrutiny::sample), noun, ranks);
  if (!path) return;
  if (path->empty()) throw InputError("the name of the checkpoint is empty");

  std::optional<SavedRun> saved;
  if (ranks.leads()) {
    saved = read_checkpoint(*path, [&] { context.advance_blindly(); });
    require_writable(*path);
  }
  const Identity identity = identify(Scrutiny::whole);
  if (saved) blaming(path->string(), [&] { require_of_this(saved->identity, identity, noun); });
  if (ranks.leads()) remove_unfinished(*path);
  const auto store = [target = absolute(*path), identity](const auto& entries) {
    write_checkpoint(target, identity, entries);
  };
  context.checkpoint.open(saved ? std::move(saved->entries) : Checkpoint::Entries(), store,
                          interval, ranks);
} catch (const Stopped& stop) {
  context.stop(stop.status);
}

void close_checkpoint(Status status, Context& context, std::vector<std::string>& notes) {
  if (status == Status::optimal || status == Status::infeasible) context.checkpoint.close();
  if (const auto& failure = context.checkpoint.failure()) {
    notes.push_back(fmt::format("the checkpoint was not brought up to date: {}", *failure));
  }
}

}  // namespace coalix::detail
