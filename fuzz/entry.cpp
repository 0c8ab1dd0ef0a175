// What libFuzzer calls, for the reader that COALIX_READER names.
#include <algorithm>
#include <cstddef>

#include "readers.hpp"

namespace {

using coalix::fuzz::Reader;

const Reader& reader() {
  static const std::vector<Reader> all = coalix::fuzz::readers();
  return *std::ranges::find(all, COALIX_READER, &Reader::name);
}

}  // namespace

// NOLINTBEGIN(*-identifier-naming,*-reserved-identifier): the runtimes' names
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  reader().read({data, size});
  return 0;
}

/// Now and then it starts afresh from a sample, so a run needs no corpus to get past the headers.
std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                    unsigned int seed) {
  constexpr unsigned int kOneIn = 256;
  const std::vector<std::string>& samples = reader().samples;
  if (seed % kOneIn != 0) return LLVMFuzzerMutate(data, size, most);
  return ('\0' + samples[seed / kOneIn % samples.size()]).copy(data, most);
}
}
// NOLINTEND(*-identifier-naming,*-reserved-identifier)
