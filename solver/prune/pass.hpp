#pragma once

#include "device/backend.hpp"

namespace coalix::detail {

/// One pass over a source on its backend, which the ranks share and the checkpoint keeps. `number`
/// tells the source from the others of its problem. Throws InvalidValue.
Shortlist make_pass(const Source& source, int number, Backend& backend,
                    const PricingRequest& request, Context& context);

}  // namespace coalix::detail
