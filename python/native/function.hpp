#pragma once

#include <memory>

#include "binding.hpp"
#include "model/source.hpp"

namespace coalix::python {

/// Asks a Python function for the values. It gets the bytes of some masks, and returns a vector of
/// as many doubles. What it raises passes through. Throws InputError for too many agents.
std::shared_ptr<const detail::Source> vectorised_source(int agents, nb::callable function);

/// The same for a function that gets a list of members, and returns a float.
std::shared_ptr<const detail::Source> costly_source(int agents, nb::callable function);

}  // namespace coalix::python
