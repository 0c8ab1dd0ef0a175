# The library that users link, and what `cmake --install` puts in place.

# It is shared, so that its users need neither CUDA nor any other of our dependencies to build.
add_library(coalix SHARED ${coalix_solver_objects} $<TARGET_OBJECTS:coalix_generators>)
add_library(coalix::coalix ALIAS coalix)
target_link_libraries(coalix PRIVATE coalix_bench coalix_cuda)
target_link_options(coalix PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(coalix PUBLIC cxx_std_20)
target_include_directories(
  coalix PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/layouts/include>
                $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/solver/include>
                $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bench/include>
                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A program has to be compiled again for each minor version, since public structs can grow.
set_target_properties(
  coalix PROPERTIES LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
                    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The shared libraries that we need are installed into a folder of our own, and found from
# $ORIGIN, so an installation can be moved and outlives the environment that built it.
set(private_libraries ${CMAKE_INSTALL_LIBDIR}/coalix)
file(RELATIVE_PATH from_programs /${CMAKE_INSTALL_BINDIR} /${private_libraries})
set(coalix_program_rpath $ORIGIN/${from_programs})
set(coalix_system_libraries [[^ld-linux]] [[^lib(c|m|dl|rt|pthread)\.so]])
set_target_properties(coalix PROPERTIES INSTALL_RPATH $ORIGIN/coalix)
set_target_properties(coalix_cli PROPERTIES INSTALL_RPATH ${coalix_program_rpath})

install(TARGETS coalix EXPORT coalix RUNTIME_DEPENDENCY_SET needed)
install(TARGETS coalix_cli RUNTIME_DEPENDENCY_SET needed)
install(TARGETS coalix_cli DESTINATION coalix/bin COMPONENT python EXCLUDE_FROM_ALL) # in the wheel
install(RUNTIME_DEPENDENCY_SET needed DESTINATION ${private_libraries}
        PRE_EXCLUDE_REGEXES ${coalix_system_libraries} [[^lib(stdc\+\+|gcc_s)\.so]]
        POST_EXCLUDE_REGEXES ^/lib ^/usr/lib)
if(TARGET coalix_mpi)
  # MPI's own libraries stay where its launcher has them.
  cmake_path(GET MPI_mpi_LIBRARY PARENT_PATH mpi_libraries)
  set_target_properties(coalix_mpi PROPERTIES INSTALL_RPATH "${coalix_program_rpath};${mpi_libraries}")
  install(TARGETS coalix_mpi)
endif()
install(DIRECTORY layouts/include/ solver/include/ bench/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY licenses TYPE DOC)

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/coalix)
write_basic_package_version_file(coalix-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT coalix NAMESPACE coalix:: FILE coalix-config.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/coalix-config-version.cmake DESTINATION ${config_folder})

# Adds a program to the bundle: `cmake --install build --component bundle`, after a plain install.
function(coalix_bundle target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${coalix_program_rpath})
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${target}_needs COMPONENT bundle EXCLUDE_FROM_ALL)
  install(RUNTIME_DEPENDENCY_SET ${target}_needs DESTINATION ${private_libraries}
          COMPONENT bundle EXCLUDE_FROM_ALL PRE_EXCLUDE_REGEXES ${coalix_system_libraries})
endfunction()

if(COALIX_BENCHMARKS)
  coalix_bundle(coalix_benchmarks)
endif()
