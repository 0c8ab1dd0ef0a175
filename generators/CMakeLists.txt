add_library(coalix_generators OBJECT fill_cpu.cpp formula.cpp generate.cpp)
target_include_directories(coalix_generators PUBLIC include PRIVATE .)
target_link_libraries(coalix_generators PUBLIC coalix_solver)
if(coalix_has_cuda)
  target_sources(coalix_generators PRIVATE fill_gpu.cu)
else()
  target_sources(coalix_generators PRIVATE fill_absent.cpp)
endif()

# All of the library with nothing hidden, for this project's own programs.
add_library(coalix_internals STATIC $<TARGET_OBJECTS:coalix_solver>)
target_link_libraries(coalix_internals PUBLIC coalix_generators)
set_target_properties(coalix_internals PROPERTIES LINKER_LANGUAGE CXX)
