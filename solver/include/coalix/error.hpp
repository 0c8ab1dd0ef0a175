#pragma once

#include <coalix/api.hpp>
#include <stdexcept>

namespace coalix {

/// The base of everything that Coalix throws. Reaching a limit is a Status, not an Error.
class COALIX_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A game or an option is not valid. The message gives the cause and the mend.
class COALIX_API InputError : public Error {
 public:
  using Error::Error;
};

/// The GPU or its driver failed during the work.
class COALIX_API DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace coalix
