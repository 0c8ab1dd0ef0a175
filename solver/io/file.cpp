#include "io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/scope/unique_fd.hpp>
#include <cerrno>
#include <coalix/error.hpp>
#include <filesystem>
#include <map>
#include <system_error>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "device/backend.hpp"
#include "io/cells/strings.hpp"

namespace coalix::detail {
namespace {

[[noreturn]] void fail_to_read() {
  if (errno == ENOMEM) throw OutOfMemory("the file does not fit in this process's address space");
  throw InputError("cannot read it: " + std::generic_category().message(errno));
}

FileStamp stamp_of(const std::filesystem::path& path, const struct stat& status) {
  return {path,
          {status.st_dev, status.st_ino},
          {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
}

std::optional<FileStamp> stamp_at(const std::filesystem::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(stamp_of(path, status)) : std::nullopt;
}

/// The state is kept too, since a new file may get the inode of one that is gone.
auto& files_read() {
  thread_local std::map<decltype(FileStamp::identity), decltype(FileStamp::state)> states;
  return states;
}

FileBytes map_file(int file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  if (start == MAP_FAILED) fail_to_read();
  return {{static_cast<const char*>(start), size},
          std::shared_ptr<void>(start, [size](void* p) { munmap(p, size); })};
}

FileBytes read_stream(int file, const std::function<void()>& poll_caller) {
  constexpr int kPollMilliseconds = 50;
  const double limit = free_host_bytes() / 4;  // a string needs three times its size to grow
  const auto bytes = std::make_shared<std::string>();
  std::array<char, 1 << 16> buffer{};
  for (pollfd waiting{file, POLLIN, 0};; poll_caller()) {
    if (poll(&waiting, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t count = read(file, buffer.data(), buffer.size());
    if (count == 0) return {*bytes, bytes};
    if (count < 0) fail_to_read();
    bytes->append(buffer.data(), count);
    if (static_cast<double>(bytes->size()) > limit) {
      throw OutOfMemory(fmt::format("a pipe may bring {}, a quarter of free memory; use a file",
                                    format_bytes(limit)));
    }
  }
}

}  // namespace

void FileStamp::require_unchanged() const {
  const std::optional<FileStamp> now = stamp_at(path);
  if (now && now->identity == identity && now->state != state) {
    throw InputError(std::string(kFileChanged));
  }
}

FileBytes open_file(const std::string& path, const std::function<void()>& poll) {
  const bool named = path != "-";
  const boost::scope::unique_fd file(named ? open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                                           : dup(STDIN_FILENO));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) fail_to_read();
  if (!S_ISREG(status.st_mode)) return read_stream(file.get(), poll);
  const FileStamp stamp = stamp_of(std::filesystem::absolute(path), status);
  files_read()[stamp.identity] = stamp.state;
  if (!named || status.st_size == 0) return read_stream(file.get(), poll);
  FileBytes bytes = map_file(file.get(), status.st_size);
  bytes.mapped = stamp;
  return bytes;
}

FileBytes open_to_replace(const std::filesystem::path& path) {
  FileBytes bytes = open_file(absolute(path), [] {});
  if (bytes.mapped) files_read().erase(bytes.mapped->identity);
  return bytes;
}

bool was_read(const std::filesystem::path& path) {
  const std::optional<FileStamp> now = stamp_at(path);
  if (!now) return false;
  const auto known = files_read().find(now->identity);
  return known != files_read().end() && known->second == now->state;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace coalix::detail
