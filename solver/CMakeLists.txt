# Each folder is a layer: a target that can include only its own headers, and those of the layers
# that it sees. So the folder itself is on no include path. A link to it is.
function(coalix_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SEES;EXCEPT")
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${name}/*.cpp)
  if(layer_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${layer_EXCEPT})
  endif()
  add_library(coalix_${name} OBJECT ${sources})
  coalix_compile_by_folder(coalix_${name})

  set(visible ${CMAKE_CURRENT_BINARY_DIR}/visible/${name})
  file(MAKE_DIRECTORY ${visible})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${visible}/${name} SYMBOLIC)
  target_include_directories(coalix_${name} PUBLIC ${visible})
  list(TRANSFORM layer_SEES PREPEND coalix_)
  target_link_libraries(coalix_${name} PUBLIC ${layer_SEES})
  set(coalix_solver_objects ${coalix_solver_objects} $<TARGET_OBJECTS:coalix_${name}> PARENT_SCOPE)
endfunction()

coalix_add_layer(base)
coalix_add_layer(model SEES base)
coalix_add_layer(device SEES model EXCEPT "^device/(cuda/|layouts)")
coalix_add_layer(lp SEES model)
coalix_add_layer(dp SEES device)
coalix_add_layer(sparse SEES device lp)
coalix_add_layer(prune SEES dp sparse)
coalix_add_layer(evolve SEES device)
coalix_add_layer(plan SEES evolve prune)
coalix_add_layer(payoffs SEES plan)
coalix_add_layer(auction SEES plan)
coalix_add_layer(selling SEES plan)
coalix_add_layer(verify SEES model)
coalix_add_layer(io SEES device lp verify)
coalix_add_layer(api SEES auction payoffs selling io)
set(coalix_solver_objects ${coalix_solver_objects} PARENT_SCOPE)

target_include_directories(coalix_base PUBLIC include)
target_link_libraries(coalix_base PUBLIC coalix_layouts coalix_boost fmt::fmt hwy::hwy Threads::Threads)
target_link_libraries(coalix_lp PRIVATE highs::highs)
target_link_libraries(coalix_io PUBLIC nlohmann_json::nlohmann_json
                      PRIVATE EXPAT::EXPAT miniz::miniz utf8proc::utf8proc ZLIB::ZLIB)
target_compile_definitions(coalix_io PRIVATE MINIZ_NO_ZLIB_COMPATIBLE_NAMES ZLIB_CONST)
target_compile_definitions(coalix_api PRIVATE COALIX_VERSION="${PROJECT_VERSION}")

# The kernels keep arrays of vectors, which needs a width that the compiler knows, and they use
# nothing that the later kinds of AVX-512 and NEON add.
set(unused_targets "HWY_ALL_SVE|HWY_RVV|HWY_NEON_BF16|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2")
target_compile_definitions(coalix_base
                           PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(${unused_targets})>")

# What is built on the solver sees all of it.
add_library(coalix_solver INTERFACE)
target_link_libraries(coalix_solver INTERFACE coalix_api)

# A target of its own, so that turning CUDA on or off compiles nothing else again.
if(coalix_has_cuda)
  add_library(
    coalix_cuda OBJECT
    device/cuda/backend.cu
    device/cuda/batch.cpp
    device/cuda/batch_kernel.cu
    device/cuda/chains.cu
    device/cuda/convolve.cu
    device/cuda/expander.cu
    device/cuda/feed.cpp
    device/cuda/gpu_table.cu
    device/cuda/layouts.cu
    device/cuda/levels.cu
    device/cuda/probe.cu
    device/cuda/rules.cu
    device/cuda/runtime.cpp
    device/cuda/subset_sums.cu
    device/cuda/sweeper.cu
    device/cuda/pricing_pass.cu)
  target_link_libraries(coalix_cuda PRIVATE CUDA::cudart_static)
else()
  add_library(coalix_cuda OBJECT device/cuda/absent.cpp device/cuda/batch_absent.cpp device/layouts.cpp)
endif()
target_link_libraries(coalix_cuda PUBLIC coalix_device)
coalix_compile_by_folder(coalix_cuda)
