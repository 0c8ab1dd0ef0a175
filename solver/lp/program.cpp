#include "lp/program.hpp"

namespace coalix::detail {

std::vector<std::size_t> LinearProgram::seeds() const {
  std::vector<std::size_t> seeds;
  for (std::size_t j = 0; j < size(); ++j) {
    if (variables_[j].seed) seeds.push_back(j);
  }
  return seeds;
}

ColumnSource::Ratings LinearProgram::rate(std::span<const double> duals, double limit) const {
  Ratings ratings;
  for (std::size_t j = 0; j < size(); ++j) {
    if (variables_[j].most == 0) continue;
    const Column column = matrix_[j];
    double price = 0;
    for (std::size_t k = 0; const int i : column.members) price += column.count(k++) * duals[i];
    const double cost = variables_[j].cost - variables_[j].sign * price;
    if (cost < limit) ratings.emplace_back(cost / static_cast<double>(column.members.size()), j);
  }
  return ratings;
}

bool LinearProgram::write(std::size_t index, LinearProgram& batch) {
  batch.add(variables_[index], matrix_[index].members, matrix_[index].counts);
  return true;
}

}  // namespace coalix::detail
