// The inputs that may lie on a GPU.

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <utility>

#include "device/cuda/gpu.hpp"
#include "device/sources.hpp"
#include "model/book.hpp"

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

Game Game::on_gpu(const void* table, std::size_t count, detail::NumberType type, int device,
                  void* stream) {
  const int agents = detail::agents_of_table(count);
  detail::await_on_gpu(table, count * type.bytes, device, static_cast<detail::GpuStream>(stream));
  return {detail::gpu_table_source({.data = table, .type = type, .agents = agents}, device), {}};
}

Auction Auction::from_tables(const Tables& valuations) {
  detail::require_auction_size(static_cast<std::int64_t>(valuations.size()), "bidders");
  using namespace detail;
  Book book{numbered(valuations.bits()), numbered(valuations.size())};
  for (std::size_t i = 0; i < valuations.size(); ++i) {
    book.tables.push_back(source_of(TableStack::of(valuations), i));
  }
  return std::move(book).wrap();
}

std::size_t Tables::size() const { return stack_->count; }

int Tables::bits() const { return stack_->first.agents; }

}  // namespace coalix
