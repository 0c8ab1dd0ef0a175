// Each reader as a function of bytes alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coalix::fuzz {

struct Reader {
  std::string_view name;
  /// The first byte chooses the options, and the rest is the file. Returns whether it was accepted.
  /// Throws if the reader throws anything but InputError, or gives what breaks a promise.
  bool (*read)(std::string_view input);
  /// Files that it accepts after the byte 0, to start from.
  std::vector<std::string> samples;
};

std::vector<Reader> readers();

}  // namespace coalix::fuzz
