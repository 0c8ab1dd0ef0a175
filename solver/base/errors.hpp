// What ends work early. Within the library it is an exception, and outside it a status.
#pragma once

#include <coalix/solve.hpp>
#include <exception>
#include <stdexcept>

namespace coalix::detail {

/// Unwinds work that the time limit, the gap or the user has stopped.
struct Stopped : std::exception {
  explicit Stopped(Status why) : status(why) {}
  Status status;
};

/// The work does not fit in a device's memory. The message says what it needs and what there is.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// No GPU can be used, and the message says why.
struct NoGpu : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Unwinds a method that has stopped being the faster way.
struct OverBudget : std::exception {};

}  // namespace coalix::detail
