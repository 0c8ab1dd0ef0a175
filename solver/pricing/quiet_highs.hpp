// How every user of HiGHS sets it up and runs it.
#pragma once

#include <Highs.h>

#include <future>

namespace coalix::detail {

inline void make_quiet(Highs& highs) {
  highs.setOptionValue("output_flag", false);
  highs.setOptionValue("threads", 1);
  highs.setOptionValue("presolve", "off");
}

/// For programs that take no time to speak of. HiGHS leaves a scheduler on the thread that runs it,
/// which would bind the caller's own use of it, so it gets a thread of its own.
inline bool run_to_optimum(Highs& highs) {
  std::async(std::launch::async, [&] { highs.run(); }).get();
  return highs.getModelStatus() == HighsModelStatus::kOptimal;
}

}  // namespace coalix::detail
