file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.cpp device/cpu/*.cpp device/batch/*.cpp)
list(REMOVE_ITEM sources device/layouts.cpp)
add_library(coalix_solver OBJECT ${sources})
target_include_directories(coalix_solver PUBLIC include .)
target_link_libraries(coalix_solver PUBLIC coalix_layouts coalix_boost fmt::fmt highs::highs hwy::hwy
                                           nlohmann_json::nlohmann_json Threads::Threads)
# The kernels keep arrays of vectors, which needs a width that the compiler knows, and they use
# nothing that the later kinds of AVX-512 and NEON add.
set(unused_targets "HWY_ALL_SVE|HWY_RVV|HWY_NEON_BF16|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2")
target_compile_definitions(coalix_solver
                           PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(${unused_targets})>")
target_compile_definitions(coalix_solver PRIVATE COALIX_VERSION="${PROJECT_VERSION}")
coalix_compile_by_folder(coalix_solver)

# A target of its own, so that turning CUDA on or off compiles nothing else again.
if(coalix_has_cuda)
  add_library(
    coalix_cuda OBJECT
    device/cuda/backend.cu
    device/cuda/batch.cpp
    device/cuda/batch_kernel.cu
    device/cuda/convolve.cu
    device/cuda/feed.cpp
    device/cuda/gpu_table.cu
    device/cuda/layouts.cu
    device/cuda/levels.cu
    device/cuda/probe.cu
    device/cuda/rules.cu
    device/cuda/runtime.cpp
    device/cuda/pricing_pass.cu)
  target_link_libraries(coalix_cuda PRIVATE CUDA::cudart_static)
else()
  add_library(coalix_cuda OBJECT device/cuda/absent.cpp device/cuda/batch_absent.cpp device/layouts.cpp)
endif()
target_link_libraries(coalix_cuda PUBLIC coalix_solver)
coalix_compile_by_folder(coalix_cuda)
