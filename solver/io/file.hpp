#pragma once

#include <array>
#include <coalix/error.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace coalix::detail {

/// A file as it was when it was mapped. Whoever writes to it changes the mapped bytes too.
struct FileStamp {
  std::filesystem::path path;
  /// The device and the inode, then the size and the time of the last write.
  std::array<std::uint64_t, 2> identity{};
  std::array<std::int64_t, 3> state{};

  /// Throws InputError if it has been written to. To be removed or replaced does it no harm.
  void require_unchanged() const;
};

struct FileBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< keeps `bytes` alive
  std::optional<FileStamp> mapped = {};
  /// Whether they are a workbook's cells, with tabs between.
  bool is_tabbed = false;
};

constexpr std::string_view kFileChanged =
    "the file changed while it was in use; try again once it is written";

/// What messages call a file.
inline std::string file_label(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

/// Puts a file's name before what is wrong with it.
template <class Use>
auto blaming(const std::string& file, Use use) try {
  return use();
} catch (const InputError& error) {
  throw InputError(file + ": " + error.what());
}

/// Maps a file into memory. A pipe, or standard input for "-", is read to its end.
FileBytes open_file(const std::string& path, const std::function<void()>& poll);

/// Maps a regular file that is not an input, and so may be written over.
FileBytes open_to_replace(const std::filesystem::path& path);

/// Whether this thread has opened that file, under any name, and it is still as it was then.
bool was_read(const std::filesystem::path& path);

/// Returns parse(file), whose member `mapped` is set if it goes on using the file's bytes.
template <class Parse>
auto read_file_with(const std::string& path, const std::function<void()>& poll, Parse parse) {
  const FileBytes file = open_file(path, poll);
  auto reading = parse(file);
  if (file.mapped) file.mapped->require_unchanged();
  if (file.owner.use_count() > 1) reading.mapped = file.mapped;
  return reading;
}

/// Returns work(), unless the file that `reading` keeps in use has changed before or during that.
template <class AnyReading, class Work>
auto on_unchanged(const AnyReading& reading, Work work) {
  if (reading.mapped) reading.mapped->require_unchanged();
  auto result = work();
  if (reading.mapped) reading.mapped->require_unchanged();
  return result;
}

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

}  // namespace coalix::detail
