# Which GPUs to compile for. Each one adds the time of all the kernels.

# Sets `result` to the architectures that COALIX_GPUS asks for.
function(coalix_choose_gpus result)
  if(COALIX_GPUS STREQUAL ALL)
    # Machine code for each generation, and PTX that the driver compiles for any later one.
    set(${result} 75-real 80-real 90 100-real 120-real PARENT_SCOPE)
    return()
  endif()
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE present ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  string(REPLACE . "" present "${present}")
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  set(chosen)
  foreach(architecture IN LISTS known)
    if(present MATCHES "(^|\n)${architecture}\n" AND architecture GREATER_EQUAL 75)
      list(APPEND chosen ${architecture})
    endif()
  endforeach()
  if(NOT chosen)
    # The least that still runs everywhere. From sm_90 on, add and max are one instruction.
    set(chosen 75-virtual 90)
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
