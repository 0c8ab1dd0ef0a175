#include "arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <coalix/error.hpp>
#include <memory>

#include "device/cuda/gpu.hpp"
#include "io/vector.hpp"
#include "model/table_stack.hpp"

namespace coalix::python {
namespace {

using namespace detail;

NumberType type_of(nb::dlpack::dtype dtype, bool on_gpu) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(dtype.code);
  NumberType type{NumberKind::floating, dtype.bits / 8U};
  if (code == Code::Int) type.kind = NumberKind::signed_integer;
  if (code == Code::UInt) type.kind = NumberKind::unsigned_integer;
  const bool known = code == Code::Float || code == Code::Int || (code == Code::UInt && !on_gpu);
  if (known && dtype.lanes == 1 && is_supported(type) && (!on_gpu || type.bytes >= 4)) return type;
  throw InputError("convert the array to float64, float32, int64 or int32");
}

template <class AnyArray>
bool is_contiguous(const AnyArray& array) {
  std::int64_t step = 1;
  for (std::size_t axis = array.ndim(); axis-- > 0; step *= array.shape(axis)) {
    if (array.shape(axis) > 1 && array.stride(axis) != step) return array.size() == 0;
  }
  return true;
}

/// The GPU that holds the array, if one does, once the work that was queued for it is done.
template <class AnyArray>
std::optional<int> await(const AnyArray& array) {
  if (array.device_type() == nb::device::cpu::value) return std::nullopt;
  const WithoutGil released;
  await_on_gpu(array.data(), array.nbytes(), array.device_id(), nullptr);
  return array.device_id();
}

}  // namespace

Array::Array(const nb::ndarray<nb::ro>& array, bool swapped)
    : shape_(array.shape_ptr(), array.shape_ptr() + array.ndim()), gpu_(await(array)) {
  if (!is_contiguous(array)) throw InputError("the array is not contiguous; make a copy that is");
  constexpr std::endian kOther =
      std::endian::native == std::endian::little ? std::endian::big : std::endian::little;
  table_ = {.data = array.data(),
            .type = type_of(array.dtype(), gpu_.has_value()),
            .endian = swapped ? kOther : std::endian::native,
            .owner = std::make_shared<nb::ndarray<nb::ro>>(array)};
}

std::size_t Array::length() const {
  if (shape_.size() == 1) return shape_[0];
  throw InputError(
      fmt::format("the array's shape is ({}), but a game's table has one dimension; for a game in "
                  "each row use solve_batch, and for pair weights Game.from_pairs",
                  fmt::join(shape_, ", ")));
}

Tables Array::rows(std::string_view owner, std::optional<Order> order) const {
  if (shape_.size() != 2) {
    throw InputError(
        fmt::format("the array's shape is ({}), but it needs two dimensions: a row for each {}",
                    fmt::join(shape_, ", "), owner));
  }
  TableStack stack{table_, shape_[0], gpu_};
  if (gpu_ && order == Order::size) throw InputError("tables on a GPU must be in binary order");
  if (order && !gpu_ && is_vector_length(shape_[1], {})) {
    ReadOptions options;
    options.order = order;
    stack.first = fit_table(table_, shape_[1], {}, options);
  } else {
    stack.first.agents = agents_of_table(shape_[1]);
  }
  return stack.wrap();
}

template <class T>
std::span<T> room_in(nb::handle array, const std::vector<std::size_t>& shape,
                     std::string_view name) {
  nb::ndarray<T, nb::c_contig> room;
  if (!nb::try_cast(array, room, false) ||
      shape != std::vector<std::size_t>(room.shape_ptr(), room.shape_ptr() + room.ndim())) {
    throw InputError(fmt::format("{} need a contiguous, writable array of {} with the shape ({})",
                                 name, std::floating_point<T> ? "float64" : "int8",
                                 fmt::join(shape, ", ")));
  }
  await(room);
  return {room.data(), room.size()};
}

template std::span<double> room_in(nb::handle, const std::vector<std::size_t>&, std::string_view);
template std::span<std::int8_t> room_in(nb::handle, const std::vector<std::size_t>&,
                                        std::string_view);

void bind_arrays(nb::module_& module) {
  nb::class_<Array>(module, "Array").def(nb::init<const nb::ndarray<nb::ro>&, bool>());
  nb::class_<SparseRows>(module, "SparseRows")
      .def(nb::init<HostVector<int>, HostVector<std::int64_t>, HostVector<double>>());
}

}  // namespace coalix::python
