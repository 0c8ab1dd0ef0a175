# The tests use these too.
add_library(coalix_readers OBJECT readers.cpp workbooks.cpp)
target_include_directories(coalix_readers PUBLIC .)
target_link_libraries(coalix_readers PUBLIC coalix_internals PRIVATE miniz::miniz)

# Any build knows how to compile it, so that the linters do.
add_library(coalix_fuzz_entry OBJECT EXCLUDE_FROM_ALL entry.cpp)
target_compile_definitions(coalix_fuzz_entry PRIVATE COALIX_READER="csv")
target_link_libraries(coalix_fuzz_entry PUBLIC coalix_readers)

if(COALIX_FUZZ)
  add_custom_target(fuzzers)
  foreach(reader npy raw text csv json spp edges matrix triangle mtx pajek gml xlsx ods result cats sats
                 bid-csv requests valuations auction-result)
    add_executable(fuzz-${reader} entry.cpp)
    target_compile_definitions(fuzz-${reader} PRIVATE COALIX_READER="${reader}")
    target_link_libraries(fuzz-${reader} PRIVATE coalix_readers)
    target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${reader})
  endforeach()
endif()
