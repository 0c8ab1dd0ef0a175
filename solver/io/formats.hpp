// One reader for each format. Each throws InputError.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/file.hpp"
#include "io/read.hpp"

namespace coalix::detail {

Reading read_npy(const FileBytes& file, const ReadOptions& options);
Reading read_raw(const FileBytes& file, const ReadOptions& options);
Reading read_text_vector(std::string_view text, const ReadOptions& options);
Reading read_csv(std::string_view text, const ReadOptions& options);
Reading read_json(std::string_view bytes, const ReadOptions& options);
Reading read_spp(std::string_view text, const ReadOptions& options);
Reading read_sheet(std::string_view text, const ReadOptions& options);
Reading read_npy_matrix(const FileBytes& file, const ReadOptions& options);

/// Throws InputError for a file whose name tells no format that can be read.
[[noreturn]] void refuse_extension(std::string_view extension, std::string_view mend);

/// Whether a file starts as an .npy file does.
bool is_npy(std::string_view bytes);

/// What comes before `count` native doubles in an .npy file, or before `rows` rows of them.
std::string npy_header(std::uint64_t count, std::optional<std::uint64_t> rows = {});

}  // namespace coalix::detail
