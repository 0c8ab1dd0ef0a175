# The package `coalix`. It is put together in python/ of the build folder, where it can be imported.
# Beside the module it holds the program, which `python -m coalix` runs.

set(Python_FIND_VIRTUALENV STANDARD) # so that CMAKE_PREFIX_PATH comes before an active environment
find_package(Python 3.10 COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 2.12 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  set(reason "needs nanobind 2.12, and Python 3.10 or later with its headers (python3-dev)")
  if(NOT COALIX_PYTHON STREQUAL AUTO)
    message(FATAL_ERROR "The Python package ${reason}")
  endif()
  message(STATUS "Coalix leaves out the Python package, which ${reason}")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/coalix)
nanobind_add_module(
  coalix_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN coalix
  native/arrays.cpp native/auctions.cpp native/claims.cpp native/function.cpp native/games.cpp
  native/module.cpp native/options.cpp native/selling.cpp)
coalix_compile_by_folder(coalix_python)
target_link_libraries(coalix_python PRIVATE coalix_internals)
# It exports one function, so nothing in it can clash with another package's or another Coalix's.
target_link_options(coalix_python PRIVATE
                    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
set_target_properties(coalix_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
if(Python_INCLUDE_DIRS MATCHES ^/usr/include/)
  # Debian's pyconfig.h includes one from there, where a compiler with a sysroot does not look.
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -idirafter/usr/include)
endif()
install(TARGETS coalix_python DESTINATION coalix COMPONENT python EXCLUDE_FROM_ALL)

file(GLOB modules CONFIGURE_DEPENDS coalix/*.py coalix/*.pyi coalix/py.typed)
file(GLOB old_links ${package}/*.py*)
file(REMOVE ${old_links} ${package}/py.typed)
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/coalix ${package}/bin/coalix SYMBOLIC)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

function(add_pytest name)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(environment PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR} COALIX_BUILD=${PROJECT_BINARY_DIR}
                  CXX=${CMAKE_CXX_COMPILER})
  # They are long, and the cost has them start first, so that no core is idle at the end.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 COST 20)
endfunction()

if(COALIX_TESTS)
  add_pytest("The Python package passes its tests" --ignore python/tests/docs_test.py
             --ignore python/tests/limits_test.py)
  add_pytest("Every command keeps to its limits" python/tests/limits_test.py)
  add_pytest("The examples in the documentation run" python/tests/docs_test.py)
endif()
