// Which device can run a layout.
#pragma once

#include <coalix/solve.hpp>
#include <memory>
#include <optional>
#include <string>

#include "base/threads.hpp"
#include "device/backend.hpp"

namespace coalix::detail {

/// Why a layout can never run on a device, and what can. Empty if it can.
std::optional<std::string> why_not_on(const LayoutCode& layout, Device device);

/// Throws that reason as an InputError, if there is a layout and a reason.
void require_kernels(const LayoutCode* layout, Device device);

/// Why the backend or the job's layout has no room for the game. Empty if they have.
std::optional<std::string> why_no_room(const Backend& backend, const DpJob& job, Ranks& ranks);

/// What to try if there is no GPU.
std::string_view without_gpu(const LayoutCode* layout = nullptr);

/// The same for a backend on this device.
std::optional<std::string> why_no_room(const Source& source, const DpJob& job, Device device);

/// Throws InputError unless a user's layout is a bijection, and the same one on the device.
void check_layout(const DpJob& job, Device device, Context& context);

}  // namespace coalix::detail
