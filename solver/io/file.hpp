#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace coalix::detail {

struct FileBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< keeps `bytes` alive
};

/// Maps a file into memory. A pipe, or standard input for "-", is read to its end.
FileBytes open_file(const std::string& path, const std::function<void()>& poll);

/// Drops a byte order mark. Throws InputError unless the rest is UTF-8 text.
std::string_view as_utf8(std::string_view bytes);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

}  // namespace coalix::detail
