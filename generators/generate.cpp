#include <algorithm>
#include <coalix/generate.hpp>
#include <memory>

#include "base/bytes.hpp"
#include "fill.hpp"

namespace coalix {
namespace detail {
namespace {

class FormulaSource final : public Source {
 public:
  explicit FormulaSource(const Formula& formula) : Source(formula.agents), formula_(formula) {}

  [[nodiscard]] Home home() const override { return Home::anywhere; }

  [[nodiscard]] double most_per_member(Sense sense) const override {
    const FamilyFacts& facts = kFamilies[static_cast<std::size_t>(formula_.family)];
    return sense == Sense::maximize ? facts.most_per_member : -facts.least_per_member;
  }

  const double* read(Cube cube, Sense sense, double* scratch) const override {
    fill_on_cpu(formula_, cube, sign_of(sense), scratch);
    return scratch;
  }

  const double* read_on_gpu(Cube cube, Sense sense, double* scratch,
                            GpuStream stream) const override {
    fill_on_gpu(formula_, cube, sign_of(sense), scratch, stream);
    return scratch;
  }

  void gather(std::span<const Mask> coalitions, Sense sense, double* out) const override {
    fill_on_cpu(formula_, coalitions, sign_of(sense), out);
  }

  void gather_on_gpu(Runs coalitions, Sense sense, double* out, GpuStream stream) const override {
    fill_on_gpu(formula_, coalitions, sign_of(sense), out, stream);
  }

  [[nodiscard]] std::optional<std::uint64_t> recipe() const override {
    return digest_of(formula_.key, agents());
  }

  /// The families take 2 to 10 nanoseconds, but for the one that draws for each member.
  [[nodiscard]] double seconds_per_value() const override {
    return formula_.family == Family::agent_uniform ? 4e-8 : 4e-9;
  }

 private:
  Formula formula_;
};

}  // namespace

std::shared_ptr<const Source> formula_source(const Formula& formula) {
  return std::make_shared<FormulaSource>(formula);
}

}  // namespace detail

Game generate(std::string_view name, int agents, std::uint64_t seed) {
  using namespace detail;
  return GameAccess::make(formula_source(make_formula(name, agents, seed)));
}

std::vector<std::string_view> generator_names() {
  std::vector<std::string_view> names(detail::kGameFamilies.size());
  std::ranges::transform(detail::kGameFamilies, names.begin(), &detail::FamilyFacts::name);
  return names;
}

}  // namespace coalix
