// What the parts of coalix._native share. The module is private to the package.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <coalix/error.hpp>
#include <coalix/solve.hpp>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "gil.hpp"
#include "model/source.hpp"
#include "verify/verify.hpp"

namespace coalix::python {

/// What the C++ code calls agents, goods or bidders, whose names in Python are of any kind.
using Labels = std::vector<std::string>;

/// The fields that every kind of result has.
template <class AnyResult>
nb::dict ending_of(const AnyResult& result) {
  nb::dict fields;
  fields["status"] = to_string(result.status);
  fields["device"] = to_string(result.device);
  fields["seconds"] = nb::make_tuple(result.seconds.solve, result.seconds.upload);
  fields["message"] = result.message;
  return fields;
}

inline nb::tuple tuple_of(const reference::Verdict& verdict) {
  return nb::make_tuple(to_string(verdict.conclusion), verdict.value, verdict.bound,
                        "The result is " + verdict.message + ".", verdict.findings);
}

inline void require_on_host(const detail::Source& checked) {
  if (checked.home() != detail::Home::gpu) return;
  throw InputError("the check runs on the CPU, so give it a copy of the array in host memory");
}

inline std::vector<std::string> printable_all(std::vector<std::string> notes) {
  for (std::string& note : notes) note = detail::printable(note);
  return notes;
}

inline std::string path_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

void bind_arrays(nb::module_& module);
void bind_options(nb::module_& module);
void bind_claims(nb::module_& module);
void bind_games(nb::module_& module);
void bind_auctions(nb::module_& module);
void bind_selling(nb::module_& module);

}  // namespace coalix::python
