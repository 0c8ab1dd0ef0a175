#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace coalix::detail {

/// A file that appears whole or not at all. Until `commit`, the bytes go to a temporary file
/// beside it, and whatever was at the path stays as it was. Failures throw InputError.
class OutputFile {
 public:
  /// Refuses at once if the disk has no room for `least_bytes`.
  explicit OutputFile(const std::filesystem::path& path, double least_bytes = 0);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::unique_ptr<std::FILE, void (*)(std::FILE*)> file_;
};

/// Where an OutputFile writes, which is through any symbolic link. Throws InputError.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Throws InputError if something is there that no OutputFile may replace, such as an input.
void require_replaceable(const std::filesystem::path& path);

/// The same, and if that place or a file in it may not be written to. It writes nothing.
void require_writable(const std::filesystem::path& path);

/// Removes the temporary files for this path that killed processes have left.
void remove_unfinished(const std::filesystem::path& path);

/// Makes a folder and those above it, unless they exist. Throws InputError.
void make_folder(const std::filesystem::path& folder);

/// Throws InputError if files could not be written in `folder` once it is made. Makes nothing.
void require_writable_folder(const std::filesystem::path& folder);

}  // namespace coalix::detail
