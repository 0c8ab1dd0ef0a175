// The report's files, for callers that check their place before a race.
#pragma once

#include <filesystem>

namespace coalix::detail {

/// Throws if the folder holds something that a report would replace and must not, such as the
/// input.
void require_report_replaceable(const std::filesystem::path& folder);

}  // namespace coalix::detail
