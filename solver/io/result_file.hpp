#pragma once

#include <functional>
#include <string>

#include "reference/claim.hpp"

namespace coalix::detail {

/// Reads what `solve --json` wrote, from a file or from standard input for "-". Throws InputError,
/// with a message that leaves the file's name to the caller.
reference::Claim read_result(const std::string& path, const std::function<void()>& poll);

}  // namespace coalix::detail
