#include <coalix/error.hpp>
#include <exception>

#include "base/errors.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"
#include "binding.hpp"

namespace coalix::python {
namespace {

void raise_as(const char* kind, const std::exception& error) {
  const nb::object type = nb::module_::import_("coalix._errors").attr(kind);
  PyErr_SetString(type.ptr(), detail::printable(error.what()).c_str());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const DeviceError& error) {
    raise_as("DeviceError", error);
  } catch (const detail::OutOfMemory& error) {
    raise_as("LimitError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

void bind(nb::module_& module) {
  nb::set_leak_warnings(false);  // a traceback or a daemon thread may hold a game at the end
  nb::register_exception_translator(translate);
  detail::name_options_as_keywords();
  module.attr("version") = version();
  bind_arrays(module);
  bind_options(module);
  bind_claims(module);
  bind_games(module);
  bind_auctions(module);
  bind_selling(module);
}

}  // namespace
}  // namespace coalix::python

NB_MODULE(_native, module) { coalix::python::bind(module); }  // NOLINT: the macro is nanobind's
