// The two ends of a call that has a checkpoint, or several ranks.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/identity.hpp"

namespace coalix::detail {

/// Makes sure that all ranks have the same problem, and opens the checkpoint if there is a path.
/// `noun` is "game" or "auction". After a stop the file is left alone, and the solve is left to
/// meet that stop. Throws InputError.
void resume(const std::optional<std::filesystem::path>& path, double interval,
            std::string_view noun, const std::function<Identity(Scrutiny)>& identify,
            Context& context);

/// Saves a call that has run to its end, and adds a note if its last save failed.
void close_checkpoint(Status status, Context& context, std::vector<std::string>& notes);

}  // namespace coalix::detail
