#include "io/output_file.hpp"

#include <fmt/format.h>
#include <sys/param.h>
#include <unistd.h>

#include <cerrno>
#include <coalix/error.hpp>
#include <random>
#include <system_error>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "io/file.hpp"

namespace coalix::detail {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view reason) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), reason));
}

void require(bool success, const std::filesystem::path& path) {
  if (!success) fail(path, std::generic_category().message(errno));
}

/// How the names of a file's temporary ones start.
std::string temporary_prefix(const std::filesystem::path& target) {
  return fmt::format(".coalix-{:016x}-", digest_of(target.filename().string()));
}

}  // namespace

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path target = weakly_canonical(absolute(path), error);
  // That stops at a link to a file that is not there yet.
  std::error_code ignored;
  for (int links = 0; !error && is_symlink(target, ignored); ++links) {
    if (links == MAXSYMLINKS) fail(path, "its links go round in a circle");
    target = weakly_canonical(target.parent_path() / read_symlink(target, ignored), error);
  }
  if (error) fail(path, error.message());
  return target;
}

OutputFile::OutputFile(const std::filesystem::path& path, double least_bytes)
    : path_(resolved(path)),
      file_(nullptr, [](std::FILE* file) { static_cast<void>(std::fclose(file)); }) {
  std::error_code error;
  require_replaceable(path);
  const auto room = static_cast<double>(space(path_.parent_path(), error).available);
  if (error) fail(path, error.message());
  if (least_bytes > room) {
    fail(path, fmt::format("it needs at least {}, and the disk has {} free",
                           format_bytes(least_bytes), format_bytes(room)));
  }
  temporary_ = path_.parent_path() /
               fmt::format("{}{:08x}.part", temporary_prefix(path_), std::random_device()());
  file_.reset(std::fopen(temporary_.c_str(), "wbx"));
  require(file_ != nullptr, path_);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  remove(temporary_, ignored);
}

void require_replaceable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (exists(path, ignored) && !is_regular_file(path)) fail(path, "it is not a regular file");
  if (was_read(path)) fail(path, "it is the input, which would be lost; choose another place");
}

void require_writable(const std::filesystem::path& path) {
  require_replaceable(path);
  require(access((resolved(path).parent_path() / ".").c_str(), W_OK) == 0, path);
  require(access(path.c_str(), W_OK) == 0 || errno == ENOENT, path);
}

void remove_unfinished(const std::filesystem::path& path) {
  const std::filesystem::path target = resolved(path);
  const std::string prefix = temporary_prefix(target);
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(target.parent_path(), ignored)) {
    if (file.path().filename().string().starts_with(prefix)) remove(file.path(), ignored);
  }
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) fail(folder, error.message());
}

void require_writable_folder(const std::filesystem::path& folder) {
  if (folder.empty()) throw InputError("the name of the folder to write in is empty");
  std::error_code ignored;
  std::filesystem::path nearest = absolute(folder);
  while (!exists(nearest, ignored)) nearest = nearest.parent_path();
  if (!is_directory(nearest)) fail(folder, nearest.string() + " is not a folder");
  require(access(nearest.c_str(), W_OK) == 0, folder);
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;  // whose data may be null
  require(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size(), path_);
}

void OutputFile::commit() {
  require(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0, path_);
  require(std::rename(temporary_.c_str(), path_.c_str()) == 0, path_);
}

}  // namespace coalix::detail
