#include <coalix/game.hpp>
#include <string>
#include <utility>

#include "cuda/gpu.hpp"
#include "model/table.hpp"

namespace coalix {

Game::Game(std::shared_ptr<const detail::Source> source, std::vector<std::string> names)
    : source_(std::move(source)), names_(std::move(names)) {
  while (agents() < source_->agents()) names_.push_back(std::to_string(agents()));
}

Game Game::on_host(const void* table, std::size_t count, detail::NumberType type,
                   std::shared_ptr<const void> owner) {
  const int agents = detail::agents_of_table(count);
  return {detail::table_source(
              {.data = table, .type = type, .agents = agents, .owner = std::move(owner)}),
          {}};
}

Game Game::on_gpu(const void* table, std::size_t count, detail::NumberType type, int device,
                  void* stream) {
  const int agents = detail::agents_of_table(count);
  return {
      detail::gpu_table_source(table, type, agents, device, static_cast<detail::GpuStream>(stream)),
      {}};
}

}  // namespace coalix
