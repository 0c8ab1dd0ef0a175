// Every device and every instruction set makes the same of a tree's nodes, to the bit.
#include <hwy/targets.h>

#include <boost/scope/scope_exit.hpp>
#include <catch2/catch_test_macros.hpp>
#include <deque>

#include "device/cpu/cpu.hpp"
#include "device/cuda/gpu.hpp"
#include "sparse/tree/group_form.hpp"
#include "sparse/tree/open_nodes.hpp"
#include "sparse/tree/price_form.hpp"
#include "support/games.hpp"
#include "support/set_problems.hpp"

namespace coalix::test {
namespace {

using namespace detail;

constexpr std::size_t kTracedWidth = 45;

/// The outcomes of some batches, breadth first, and the solutions on the way.
Values trace(const TreeForm& form, Expander& expander, double bar) {
  NodePool pool(expander, form.root.size());
  std::deque<NodeWord*> open{pool.take()};
  expander.write(form.root, {&open.front(), 1});
  Values seen;
  for (int batch = 0; batch < 9 && !open.empty(); ++batch) {
    std::vector<NodeTask> tasks;
    for (; !open.empty() && tasks.size() < kTracedWidth; open.pop_front()) {
      tasks.push_back({open.front(), batch == 1 ? nullptr : pool.take()});
    }
    for (std::size_t k = 0; const NodeOutcome outcome : expander.expand(tasks, {bar, 11})) {
      const NodeTask task = tasks[k++];
      seen.insert(seen.end(), {outcome.node, outcome.spare, outcome.found});
      if (outcome.node > bar) open.push_back(task.node);
      if (outcome.spare > bar) open.push_back(task.spare);
      if (outcome.found <= bar) continue;
      for (const std::size_t j : form.taken(expander.read({&task.node, 1}, form.root.size()))) {
        seen.push_back(static_cast<double>(j));
      }
    }
  }
  return seen;
}

/// `compare` gets the form, its bar, and what the CPU makes of it.
template <class Form, class Compare>
void check_trace(const ProblemRecipe& recipe, double share_of_bound, Compare compare) {
  CAPTURE(recipe.rows, recipe.columns);
  const SetProblem problem = random_problem(recipe);
  const ScaledProblem scaled(problem);
  const Relaxation root = relax_at(scaled, std::vector<Sum>(problem.size()), {});
  const Sum cutoff = root.duals.total.times(share_of_bound);
  const Form form({scaled, 0}, root, cutoff);
  const double bar = form.grid.bar_for(cutoff);
  const Values expected = trace(form, *cpu_expander(form.tree(), kTracedWidth, 2), bar);
  REQUIRE(expected.size() > 100);
  compare(form, bar, expected);
}

template <class Compare>
void check_small_traces(Compare compare) {
  check_trace<PriceForm>({61, 99, 5}, 0.5, compare);
  check_trace<PriceForm>({90, 70, 6, Shape::units}, 0.1, compare);
  check_trace<PriceForm>({60, 300, 6, Shape::counted}, 0.5, compare);
  check_trace<GroupForm>({100, 333, 10}, 0.35, compare);
}

TEST_CASE("Each instruction set makes the same of a tree's nodes") {
  const boost::scope::scope_exit restore([] { hwy::SetSupportedTargetsForTest(0); });
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  check_small_traces([&](const TreeForm& form, double bar, const Values& expected) {
    for (const std::int64_t target : targets) {
      CAPTURE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      CHECK(trace(form, *cpu_expander(form.tree(), kTracedWidth, 1), bar) == expected);
    }
    hwy::SetSupportedTargetsForTest(0);
  });
}

TEST_CASE("The GPU makes the same of a tree's nodes, in shared memory and beyond", "[gpu]") {
  skip_without_gpu();
  const auto compare = [](const TreeForm& form, double bar, const Values& expected) {
    CHECK(trace(form, *gpu_expander(form.tree(), 1e9), bar) == expected);
  };
  check_small_traces(compare);
  check_trace<PriceForm>({1001, 1500, 7}, 0.5, compare);
  check_trace<GroupForm>({300, 1100, 20}, 0.2, compare);
  check_trace<GroupForm>({200, 19'000, 30}, 0.4, compare);
}

}  // namespace
}  // namespace coalix::test
