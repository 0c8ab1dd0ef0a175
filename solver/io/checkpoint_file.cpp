#include "io/checkpoint_file.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "io/file.hpp"
#include "io/output_file.hpp"

namespace coalix::detail {
namespace {

constexpr std::string_view kCheckpointMagic =
    "\x89"
    "COALIX CKPT\r\n\x1a\n";
constexpr std::uint64_t kCheckpointVersion = 1;

constexpr std::size_t kHeadBytes =
    kCheckpointMagic.size() + sizeof(std::uint64_t) + sizeof(Identity);
/// Where the index starts, and the checksum.
constexpr std::size_t kTailBytes = 2 * sizeof(std::uint64_t);

/// A smaller entry is copied, so that it does not keep a file on the disk that has been replaced.
constexpr std::size_t kLeastMappedBytes = 1 << 20;

/// The entries' names and sizes.
using EntryIndex = std::vector<std::pair<std::string, std::uint64_t>>;

[[noreturn]] void refuse_damaged() {
  throw InputError("the checkpoint is damaged or cut short; move it away to start afresh");
}

Digest checksum_of(std::string_view bytes, const std::function<void()>& poll) {
  constexpr std::size_t kBytesPerPoll = 1 << 24;
  return digest_by([&](Writer& writer) {
    for (std::size_t first = 0; first < bytes.size(); first += kBytesPerPoll) {
      writer.array(&bytes[first], std::min(kBytesPerPoll, bytes.size() - first));
      poll();
    }
  });
}

EntryIndex index_in(std::string_view bytes) try {
  return Reader(bytes).take<EntryIndex>();
} catch (const Error&) {
  refuse_damaged();
}

SavedRun parse_checkpoint(const FileBytes& file, const std::function<void()>& poll) {
  const std::string_view all = file.bytes;
  if (!all.starts_with(kCheckpointMagic)) {
    throw InputError("it is no checkpoint, and would be lost; choose another place");
  }
  if (all.size() < kHeadBytes + kTailBytes) refuse_damaged();
  const auto [index_start, checksum] =
      Reader(all.substr(all.size() - kTailBytes)).take<std::pair<std::uint64_t, Digest>>();
  if (checksum != checksum_of(all.substr(0, all.size() - sizeof checksum), poll)) refuse_damaged();
  const auto [version, identity] =
      Reader(all.substr(kCheckpointMagic.size())).take<std::pair<std::uint64_t, Identity>>();
  if (version != kCheckpointVersion) {
    throw InputError(fmt::format(
        "the checkpoint has format {}, and this release reads format {}; use a later release",
        version, kCheckpointVersion));
  }
  if (index_start < kHeadBytes || index_start > all.size()) refuse_damaged();

  SavedRun run{identity, {}};
  std::string_view rest = all.substr(kHeadBytes, index_start - kHeadBytes);
  for (const auto& [name, size] : index_in(all.substr(index_start))) {
    if (size > rest.size()) refuse_damaged();
    const std::string_view bytes = rest.substr(0, size);
    run.entries[name] = size < kLeastMappedBytes ? Checkpoint::Entry::holding(std::string(bytes))
                                                 : Checkpoint::Entry{bytes, file.owner};
    rest.remove_prefix(size);
  }
  return run;
}

/// Another job may have been given the same path.
void require_no_other(const std::filesystem::path& path, std::string_view head) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return;
  if (std::string start(head.size(), '\0');
      std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
      start == head) {
    return;
  }
  throw InputError(
      fmt::format("something else has been put at {}, and would be lost", path.string()));
}

}  // namespace

std::optional<SavedRun> read_checkpoint(const std::filesystem::path& path,
                                        const std::function<void()>& poll) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return std::nullopt;
  return blaming(path.string(), [&] { return parse_checkpoint(open_to_replace(path), poll); });
}

void write_checkpoint(const std::filesystem::path& path, const Identity& identity,
                      const std::map<std::string, Write>& entries) {
  const std::string head = bytes_by([&](Writer& writer) {
    writer.array(kCheckpointMagic.data(), kCheckpointMagic.size());
    writer(kCheckpointVersion, identity);
  });
  require_no_other(path, head);
  OutputFile file(path);
  Hash hash;
  std::uint64_t written = 0;
  Writer writer([&](std::string_view bytes) {
    file.write(bytes);
    hash.update(bytes.data(), bytes.size());
    written += bytes.size();
  });
  writer.array(head.data(), head.size());
  EntryIndex index;
  for (const auto& [name, write] : entries) {
    const std::uint64_t start = written;
    write(writer);
    index.emplace_back(name, written - start);
  }
  const std::uint64_t index_start = written;
  writer(index, index_start);
  writer(Digest{hash.result()});
  require_no_other(path, head);
  file.commit();
}

}  // namespace coalix::detail
