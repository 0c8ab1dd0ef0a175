// Other libraries' arrays, as tables.
#pragma once

#include <nanobind/ndarray.h>

#include <coalix/tables.hpp>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "binding.hpp"
#include "model/table.hpp"

namespace coalix::python {

template <class T>
using HostVector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const HostVector<T>& vector) {
  return {vector.data(), vector.size()};
}

/// Rows of indices, end to end, each with a value.
struct SparseRows {
  [[nodiscard]] std::size_t size() const { return values.size(); }

  [[nodiscard]] std::span<const int> operator[](std::size_t row) const {
    const std::size_t start = row == 0 ? 0 : ends(row - 1);
    return span_of(indices).subspan(start, ends(row) - start);
  }

  HostVector<int> indices;
  HostVector<std::int64_t> ends;
  HostVector<double> values;
};

/// A contiguous array on the host or a GPU, which it keeps alive.
class Array {
 public:
  /// `swapped` says that the bytes of each number are in the other order. For an array on a GPU it
  /// waits for the legacy default stream, which is the one to give to `__dlpack__`.
  /// Throws InputError if no table could lie in it.
  Array(const nb::ndarray<nb::ro>& array, bool swapped);

  /// It has no agents yet.
  [[nodiscard]] const detail::Table& table() const { return table_; }
  [[nodiscard]] std::optional<int> gpu() const { return gpu_; }

  /// The length of a vector. Throws InputError for any other shape.
  [[nodiscard]] std::size_t length() const;

  /// The rows of a matrix, each for one `owner`. Throws InputError for any other shape.
  /// With an `order`, they may lack the empty set's value.
  [[nodiscard]] Tables rows(std::string_view owner, std::optional<detail::Order> order = {}) const;

 private:
  detail::Table table_;
  std::vector<std::size_t> shape_;
  std::optional<int> gpu_;
};

/// Room for results of that shape in an array on the host or a GPU. Waits as an Array does.
/// Throws InputError, with the array's `name`, if it is anything else.
template <class T>
std::span<T> room_in(nb::handle array, const std::vector<std::size_t>& shape,
                     std::string_view name);

}  // namespace coalix::python
