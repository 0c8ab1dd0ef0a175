#pragma once

#include <memory>
#include <string>

#include "dp/backend.hpp"
#include "model/source.hpp"

namespace coalix::detail {

constexpr int kMaxThreads = 1024;

/// The source must outlive the backend.
std::unique_ptr<Backend> cpu_backend(const Source& source, Sense sense, int threads,
                                     bool huge_pages = true);

/// One for each core that this process may use, unless OMP_NUM_THREADS says otherwise.
int default_threads();

/// The cores that this process may use.
int machine_cores();

struct VectorUnit {
  std::string name;
  int bits = 0;
};

/// The instruction set that run-time dispatch has chosen.
VectorUnit vector_unit();

}  // namespace coalix::detail
