#pragma once

#include <cstddef>

namespace coalix::detail {

/// Compensated sums side by side: so many high parts, and then as many low ones.
constexpr std::size_t kSumLanes = 8;
constexpr std::size_t kSumWidth = 2 * kSumLanes;

/// A row is kSumLanes values. This adds each row to its own sums in `by_row`, and to those in
/// `by_size` at the number of bits in the row's number.
void add_rows(const double* values, std::size_t rows, double* by_row, double* by_size);

/// Adds so many rows of sums to others.
void add_sums(const double* sums, std::size_t rows, double* totals);

}  // namespace coalix::detail
