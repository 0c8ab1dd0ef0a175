#pragma once

#include <memory>

#include "device/cuda/gpu.hpp"
#include "model/table_stack.hpp"

namespace coalix::detail {

/// Views one table of a stack, wherever that lies.
inline std::shared_ptr<const Source> source_of(const TableStack& tables, std::size_t index) {
  Table table = tables.from(index, 1).first;
  return tables.gpu ? gpu_table_source(std::move(table), *tables.gpu)
                    : table_source(std::move(table));
}

}  // namespace coalix::detail
