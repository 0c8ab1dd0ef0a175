// One reader for each format. Each throws InputError.
#pragma once

#include <cstdint>

#include "io/cells/text.hpp"
#include "io/graph.hpp"
#include "io/read.hpp"

namespace coalix::detail {

Reading read_npy(const FileBytes& file, const ReadOptions& options);
Reading read_npy_matrix(const FileBytes& file, const ReadOptions& options);
Reading read_raw(const FileBytes& file, const ReadOptions& options);
Reading read_text_vector(const Text& text, const ReadOptions& options);
Reading read_csv(const Text& text, const ReadOptions& options);
Reading read_json(const Text& text, const ReadOptions& options);
Reading read_spp(const Text& text, const ReadOptions& options);
Reading read_partitioning(const Text& text, const ReadOptions& options);
Reading read_sheet(const Text& text, const ReadOptions& options);
Reading read_triangle(const Text& text, const ReadOptions& options);
Reading read_matrix_market(const Text& text, const ReadOptions& options);

/// `index` numbers the agents, and limits them.
WeightedGraph parse_edges(const Text& text, NameIndex& index, const ReadOptions& options);
WeightedGraph parse_pajek(const Text& text, NameIndex& index, const ReadOptions& options);
WeightedGraph parse_gml(const Text& text, NameIndex& index, const ReadOptions& options);

AuctionReading read_valuations(const FileBytes& file, const ReadOptions& options);
AuctionReading read_cats(const Text& text, const ReadOptions& options);
AuctionReading read_counted_bids(std::string_view text, const ReadOptions& options);
AuctionReading read_bid_csv(const Text& text, const ReadOptions& options);
AuctionReading read_bid_json(const Text& text, const ReadOptions& options);
AuctionReading read_bid_model(const Text& text, const ReadOptions& options);

/// Whether a file starts as an .npy file does, as counted bids do, or with a header for edges.
bool is_npy(std::string_view bytes);
bool starts_with_counts(std::string_view text);
bool is_edge_table(const Text& text);

/// What comes before the native doubles of an array of this shape, in an .npy file.
std::string npy_header(const std::vector<std::uint64_t>& shape);

}  // namespace coalix::detail
