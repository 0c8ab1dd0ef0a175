#pragma once

#include <memory>

#include "model/source.hpp"

namespace coalix::detail {

/// The source, with every coalition that breaks the rules forbidden. It must outlive the result.
std::unique_ptr<const Source> under_rules(const Source& source, const Rules& rules);

}  // namespace coalix::detail
