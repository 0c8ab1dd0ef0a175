// Which device can serve a job, and which should.
#pragma once

#include <coalix/solve.hpp>
#include <memory>
#include <optional>
#include <string>

#include "dp/backend.hpp"

namespace coalix::detail {

/// Why a layout can never run on a device, and what can. Empty if it can.
std::optional<std::string> why_not_on(const LayoutCode& layout, Device device);

/// Throws that reason as an InputError, if there is a layout and a reason.
void require_kernels(const LayoutCode* layout, Device device);

/// The number of threads that the option stands for. Throws InputError if it is out of range.
int choose_threads(int wanted);

/// Throws InputError for a time limit that is not valid, and for options that rule each other out.
void validate(const Source& source, const DpJob& job, const Options& options);

/// Throws OutOfMemory unless the backend and the job's layout have room for the game.
void require_room(const Backend& backend, const DpJob& job);

/// The GPU, if it was asked for or is needed or worth using, with room for the job. Otherwise
/// nothing. Throws NoGpu and OutOfMemory if only the GPU will do.
std::unique_ptr<Backend> choose_gpu(const Source& source, const DpJob& job, Device device,
                                    Sense sense, int threads);

/// What to try if there is no GPU.
std::string_view without_gpu(const DpJob& job);

/// What `require_room` would say on this device, if anything.
std::optional<std::string> why_no_room(const Source& source, const DpJob& job, Device device);

/// Throws InputError unless a user's layout is a bijection, and the same one on the device.
void check_layout(const DpJob& job, Device device, Monitor& monitor);

}  // namespace coalix::detail
