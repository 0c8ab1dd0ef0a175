#include "model/table_stack.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <utility>

#include "device/cuda/gpu.hpp"

namespace coalix {
namespace {

std::size_t count_tables(std::size_t values, int bits) {
  if (bits < 0 || bits > detail::kMaxAgents) {
    throw InputError(fmt::format("a table has 2^n values for an n from 0 to {}, not {}",
                                 detail::kMaxAgents, bits));
  }
  if (values % detail::bit(bits) != 0) {
    throw InputError(fmt::format("{} values are no whole number of tables of 2^{}", values, bits));
  }
  return values >> bits;
}

}  // namespace

detail::TableStack detail::TableStack::from(std::size_t index, std::size_t tables) const {
  const std::size_t length = bit(first.agents) - (first.has_empty ? 0 : 1);
  Table table = first;
  table.data = static_cast<const std::byte*>(first.data) + index * length * first.type.bytes;
  return {std::move(table), tables, gpu};
}

std::shared_ptr<const detail::Source> detail::TableStack::source(std::size_t index) const {
  Table table = from(index, 1).first;
  return gpu ? gpu_table_source(std::move(table), *gpu) : table_source(std::move(table));
}

Tables Tables::on_host(const void* values, std::size_t count, detail::NumberType type, int bits,
                       std::shared_ptr<const void> owner) {
  const detail::Table first{
      .data = values, .type = type, .agents = bits, .owner = std::move(owner)};
  return detail::TableStack{first, count_tables(count, bits)}.wrap();
}

Tables Tables::on_gpu(const void* values, std::size_t count, detail::NumberType type, int bits,
                      int device, void* stream) {
  const detail::Table first{.data = values, .type = type, .agents = bits};
  const detail::TableStack stack{first, count_tables(count, bits), device};
  detail::await_on_gpu(values, count * type.bytes, device, static_cast<detail::GpuStream>(stream));
  return stack.wrap();
}

std::size_t Tables::size() const { return stack_->count; }

int Tables::bits() const { return stack_->first.agents; }

}  // namespace coalix
