// What a report records of the machine and the build.
#pragma once

#include <coalix/bench.hpp>
#include <string>

namespace coalix::detail {

/// Each measures the ceilings too.
BenchDevice describe_cpu(int threads);
/// The current one. Throws NoGpu.
BenchDevice describe_gpu();

std::string describe_compilers();

}  // namespace coalix::detail
