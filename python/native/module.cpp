#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <coalix/error.hpp>
#include <exception>
#include <vector>

#include "base/text.hpp"
#include "binding.hpp"
#include "device/backend.hpp"
#include "program.hpp"

namespace coalix::python {
namespace {

std::vector<const char*> argv_of(const std::vector<nb::bytes>& arguments) {
  std::vector<const char*> argv{"coalix"};
  for (const nb::bytes& argument : arguments) argv.push_back(argument.c_str());
  return argv;
}

Flags parse_flags(const std::vector<nb::bytes>& arguments) {
  const std::vector argv = argv_of(arguments);
  return {cli::parse_arguments(static_cast<int>(argv.size()), argv.data())};
}

int run_program(const std::vector<nb::bytes>& arguments) {
  const std::vector argv = argv_of(arguments);
  const WithoutGil released;
  return cli::run_program(static_cast<int>(argv.size()), argv.data());
}

void raise_as(const char* kind, const std::exception& error) {
  const nb::module_ errors = nb::module_::import_("coalix._errors");
  const nb::object message = errors.attr("in_python_terms")(detail::printable(error.what()));
  PyErr_SetObject(errors.attr(kind).ptr(), message.ptr());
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
  nb::class_<Flags>(module, "Flags").def_static("parse", parse_flags);
  module.attr("version") = version();
  module.def("run_program", run_program);
  bind_arrays(module);
  bind_games(module);
  bind_auctions(module);
}

}  // namespace
}  // namespace coalix::python

NB_MODULE(_native, module) { coalix::python::bind(module); }  // NOLINT: the macro is nanobind's
