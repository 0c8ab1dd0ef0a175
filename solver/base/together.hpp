#pragma once

#include <cstddef>
#include <functional>

#include "base/context.hpp"

namespace coalix::detail {

/// Calls job(index, own) for each index below `count`, a job to a thread. Each has a context of its
/// own, which stops when the shared one does or another job fails. That exception is thrown again.
void run_together(Context& context, std::size_t count,
                  const std::function<void(std::size_t, Context&)>& job);

}  // namespace coalix::detail
