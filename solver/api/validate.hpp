#pragma once

#include <coalix/solve.hpp>

#include "model/source.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

inline Preferences preferences_of(const Options& options, const Tuning& tuning = {}) {
  return {options.method, options.device, options.layout ? &code_of(*options.layout) : nullptr,
          tuning};
}

inline bool rules_out_dp(Method method) {
  return method != Method::automatic && method != Method::dp;
}

/// Throws InputError for a method, a gap or a `top` that is not valid.
void validate_how(const Options& options);

/// Throws InputError if that device was asked for and cannot read the values.
void require_readable(const Source& source, Device device);

/// Throws InputError for an option that is not valid, and for options that rule each other out.
void validate(const Source& source, const Options& options);

}  // namespace coalix::detail
