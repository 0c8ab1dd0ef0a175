# Languages, and the flags that every target of this project gets.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# One search path for built and installed programs: first beside them, then where they were linked.
# Otherwise CMake pads it with empty entries, which mean the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Most of the time that a source takes to compile goes to the headers and templates that it shares
# with its neighbours. So a folder's sources compile as one, and their private names must differ.
option(CMAKE_UNITY_BUILD "Compile the sources of a folder as one" ON)

# Highway includes a kernel's file once for each instruction set, so that one stands alone.
function(coalix_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_dispatched REGEX "hwy/foreach_target.h")
    if(NOT is_dispatched)
      cmake_path(GET source PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "${target}/${folder}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Contraction would make generated values and compensated sums depend on the processor.
# The other two flags change no result, and let loops with sqrt and ceil vectorise.
set(host_flags -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND host_flags -march=x86-64-v2) # for popcount and ceil; wider vectors are dispatched
endif()
if(COALIX_SANITIZE)
  # The three that are left out are slow, and ASan stops at most of what they would find.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=null,object-size,vptr
                 -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-D_GLIBCXX_ASSERTIONS>")
  add_link_options(${sanitizers})
endif()
if(COALIX_FUZZ)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_flags};-Wpedantic>")

set(coalix_has_cuda ${COALIX_CUDA})
if(COALIX_CUDA STREQUAL AUTO)
  include(CheckLanguage)
  check_language(CUDA)
  set(coalix_has_cuda OFF)
  if(CMAKE_CUDA_COMPILER)
    set(coalix_has_cuda ON)
  endif()
endif()

if(coalix_has_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    include(cmake/gpus.cmake)
    coalix_choose_gpus(CMAKE_CUDA_ARCHITECTURES)
  endif()
  enable_language(CUDA)
  message(STATUS "Coalix builds for these GPUs: ${CMAKE_CUDA_ARCHITECTURES}")
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  list(TRANSFORM host_flags PREPEND -Xcompiler=)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:${host_flags};--fmad=false;--expt-relaxed-constexpr>")
else()
  message(STATUS "Coalix builds without CUDA")
endif()
