// Files to test on, and the program to run on them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/read.hpp"

namespace coalix::test {

/// A new folder, removed with all that is in it at the end of the test.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::vector<std::string> list() const;

  void write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

/// Reads a file with this name and these bytes.
detail::Reading read_bytes(const std::string& name, std::string_view bytes,
                           const detail::ReadOptions& options = {});

/// The message with which it is refused, or "it was accepted".
std::string refusal(const std::string& name, std::string_view bytes,
                    const detail::ReadOptions& options = {});

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// An .npy file of version 1.0.
std::string npy_file(std::string_view descr, std::string_view shape, std::string_view data);

struct Run {
  int exit = 0;  ///< or minus the signal that ended it
  std::string out;
  std::string err;
};

/// Runs a shell command in the folder. `coalix` is the program that lies beside the tests.
Run shell(const Folder& folder, const std::string& command);

}  // namespace coalix::test
