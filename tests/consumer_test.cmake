# Installs BUILD, moves the installation, then builds and runs the projects in EXAMPLES against it,
# with COMPILER and, unless it is empty, CUDA_COMPILER.

execute_process(COMMAND ${COMPILER} -dumpversion OUTPUT_VARIABLE version RESULT_VARIABLE failed)
if(failed OR version VERSION_LESS 12)
  message("Skipped: ${COMPILER} is missing, or older than version 12")
  return()
endif()

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "The output does not match: ${pattern}")
  endif()
endfunction()

set(work ${BUILD}/consumer)
file(REMOVE_RECURSE ${work})
unset(ENV{CMAKE_PREFIX_PATH}) # the consumer must need none of our dependencies
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/installed)
file(RENAME ${work}/installed ${work}/moved)

function(build example)
  run(${CMAKE_COMMAND} -S ${EXAMPLES}/${example} -B ${work}/${example} -G Ninja
      -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${work}/moved ${ARGN})
  run(${CMAKE_COMMAND} --build ${work}/${example})
endfunction()

build(library)
run(${work}/library/example)
expect("^optimal: 9\n0 2 earn 6\n1 earn 3\noptimal: [0-9.]+\nrefused: the table has 3 values")

build(layout -DCMAKE_CUDA_COMPILER=${CUDA_COMPILER})
run(${CMAKE_COMMAND} -E chdir ${work} layout/race 12)
expect("tiled-16 +reversed\n.*All optima agree")

run(${work}/moved/bin/coalix solve --generate planted -n 12)
expect("The optimal partition")
file(REMOVE_RECURSE ${work})
