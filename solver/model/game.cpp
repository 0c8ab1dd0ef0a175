#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <coalix/game.hpp>
#include <string>
#include <utility>

#include "model/callable.hpp"
#include "model/function.hpp"
#include "model/pair_weights.hpp"
#include "model/table.hpp"
#include "model/wide_list.hpp"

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

Game Game::from_function(int agents, Function function) {
  if (agents < 0 || agents > detail::kMaxAgents) {
    throw InputError(fmt::format("a game from a function has 0 to {} agents, not {}",
                                 detail::kMaxAgents, agents));
  }
  if (!function) throw InputError("the game's function is empty");
  return {detail::function_source(agents, std::move(function)), {}};
}

Game Game::from_callable(int agents, Callable function) {
  if (agents < 0) throw InputError(fmt::format("a game has 0 or more agents, not {}", agents));
  if (!function) throw InputError("the game's function is empty");
  return {detail::callable_source(agents, std::move(function)), {}};
}

Game Game::from_pair_weights(std::span<const double> weights) {
  const auto agents = static_cast<std::size_t>(std::sqrt(weights.size()));
  if (agents * agents != weights.size() || agents > detail::kMostPairAgents) {
    throw InputError(
        fmt::format("there are {} pair weights, but n agents need n * n, for n up to {}",
                    weights.size(), detail::kMostPairAgents));
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const std::size_t a = i / agents;
    const std::size_t b = i % agents;
    if (!std::isinf(weights[i]) && !(std::abs(weights[i]) <= detail::kLargestWeight)) {
      throw InputError(fmt::format(
          "the weight in row {}, column {} is {}, but must be infinite or of a size up to {}", a, b,
          weights[i], detail::kLargestWeight));
    }
    if (a > b && weights[i] != weights[b * agents + a]) {
      throw InputError(fmt::format(
          "the weight of agents {0} and {1} is {2}, but that of {1} and {0} is {3}; make the "
          "matrix symmetric",
          a, b, weights[i], weights[b * agents + a]));
    }
  }
  return {std::make_shared<detail::PairWeights>(static_cast<int>(agents),
                                                std::vector(weights.begin(), weights.end())),
          {}};
}

Game Game::from_list(int agents, const std::vector<Coalition>& coalitions) {
  if (agents < 0) throw InputError(fmt::format("a list has 0 or more agents, not {}", agents));
  detail::Columns rows;
  for (std::size_t i = 0; i < coalitions.size(); ++i) {
    if (coalitions[i].members.empty()) continue;
    const std::size_t line = coalitions[i].line.value_or(i + 1);
    rows.add(coalitions[i].members, coalitions[i].value, line);
    const std::span<const int> members = rows[rows.size() - 1].members;
    if (members.front() < 0 || members.back() >= agents) {
      throw InputError(fmt::format("line {}: there is no agent {}; the {} agents count from 0",
                                   line, members.front() < 0 ? members.front() : members.back(),
                                   agents));
    }
    if (const auto twice = std::ranges::adjacent_find(members); twice != members.end()) {
      throw InputError(fmt::format("line {}: agent {} is named twice; drop one", line, *twice));
    }
  }
  std::vector<std::string> names(agents);
  for (int agent = 0; agent < agents; ++agent) names[agent] = std::to_string(agent);
  return detail::list_game(std::move(names), rows);
}

}  // namespace coalix
