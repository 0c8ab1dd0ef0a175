// The built-in layouts, made just as a user makes one.
#include <coalix/layouts/cardinality.hpp>
#include <coalix/layouts/make_runner.hpp>
#include <coalix/layouts/natural.hpp>
#include <coalix/layouts/readonly.hpp>
#include <coalix/layouts/texture.hpp>
#include <coalix/solve.hpp>

#include "device/dp_job.hpp"

namespace coalix {

std::vector<LayoutRunner> builtin_layouts() {
  return {
      make_runner<NaturalLayout>(),
      make_runner<CardinalityLayout>(),
      make_runner<ReadonlyLayout>(),
      make_runner<TextureLayout>(),
      detail::runner_of({.name = detail::kTiled}),
  };
}

}  // namespace coalix
