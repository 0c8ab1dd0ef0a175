#pragma once

#include <memory>
#include <string>

#include "base/threads.hpp"
#include "device/backend.hpp"
#include "device/stock/sweeper.hpp"
#include "device/tree/expander.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// The source must outlive the backend.
std::unique_ptr<Backend> cpu_backend(const Source& source, Sense sense, int threads,
                                     bool huge_pages = true);

/// For so many tasks at once. The tree's arrays must outlive it.
std::unique_ptr<Expander> cpu_expander(const AnyTree& tree, std::size_t width, int threads);

/// The states must outlive it.
std::unique_ptr<Sweeper> cpu_sweeper(const StockStates& states, int threads);

struct VectorUnit {
  std::string name;
  int bits = 0;
};

/// The instruction set that run-time dispatch has chosen.
VectorUnit vector_unit();

}  // namespace coalix::detail
