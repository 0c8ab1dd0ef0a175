#include "support/files.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace coalix::test {

namespace fs = std::filesystem;

Folder::Folder()
    : path_(fs::temp_directory_path() / fmt::format("coalix-test-{:x}", std::random_device()())) {
  fs::create_directory(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<std::string> Folder::list() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(path_)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

void Folder::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
}

std::string Folder::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return bytes.str();
}

detail::Reading read_bytes(const std::string& name, std::string_view bytes,
                           const detail::ReadOptions& options) {
  const Folder folder;
  folder.write(name, bytes);
  return detail::read_game(folder.path() / name, options);
}

std::string refusal(const std::string& name, std::string_view bytes,
                    const detail::ReadOptions& options) try {
  read_bytes(name, bytes, options);
  return "it was accepted";
} catch (const InputError& error) {
  return error.what();
}

std::string npy_file(std::string_view descr, std::string_view shape, std::string_view data) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}\n", descr, shape);
  return fmt::format("\x93NUMPY\x01{0:c}{1:c}{0:c}{2}{3}", 0, header.size(), header, data);
}

Run shell(const Folder& folder, const std::string& command) {
  const Folder streams;
  streams.write("script", command);
  const std::string line = fmt::format(
      "cd '{0}' && export PATH='{1}':\"$PATH\" && exec sh '{2}/script' </dev/null >'{2}/out' "
      "2>'{2}/err'",
      folder.path().string(), fs::read_symlink("/proc/self/exe").parent_path().string(),
      streams.path().string());
  // NOLINTNEXTLINE(bugprone-command-processor): running commands as a user types them is the point
  const int status = std::system(line.c_str());
  return {WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), streams.read("out"),
          streams.read("err")};
}

}  // namespace coalix::test
