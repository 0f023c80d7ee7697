#include "arrays.hpp"

#include <bit>
#include <optional>

namespace roost::python {

namespace {

/// Never released, as that would come after the interpreter has ended.
struct NumPy {
  nb::handle ndarray, empty, mask, int64;
} numpy;

/// The type of a format of the `struct` module. A prefix would mean another byte order, or no alignment.
std::optional<NumberType> type_of(std::string_view format, std::size_t bytes) {
  if (format == "f") return NumberType::float32;
  if (format == "d") return NumberType::float64;
  if (format == "e") return NumberType::float16;
  if (format == "Zf") return NumberType::complex64;
  if (format == "Zd") return NumberType::complex128;
  const std::size_t place = std::string_view("bhilqBHILQ?").find(format);
  if (format.size() != 1 || place == std::string_view::npos) return std::nullopt;
  return static_cast<NumberType>(std::countr_zero(bytes) +
                                 static_cast<int>(place < 5 ? NumberType::int8 : NumberType::uint8));
}

}  // namespace

void import_numpy() {
  const nb::module_ module = nb::module_::import_("numpy");
  const auto kept = [](nb::object object) { return object.release(); };
  numpy = {kept(module.attr("ndarray")), kept(module.attr("empty")), kept(module.attr("dtype")("bool")),
           kept(module.attr("dtype")("int64"))};
}

bool PlainArray::open(nb::handle array, bool writable) noexcept {
  if (!array.type().is(numpy.ndarray)) return false;
  if (PyObject_GetBuffer(array.ptr(), &buffer_, writable ? PyBUF_RECORDS : PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::optional<NumberType> type = type_of(buffer_.format, buffer_.itemsize);
  is_open_ = type && PyBuffer_IsContiguous(&buffer_, 'C') != 0;
  if (is_open_) numbers_ = {buffer_.buf, buffer_.len / buffer_.itemsize, *type};
  return is_open_;
}

template <class T>
nb::object PlainArray::make(std::span<const Py_ssize_t> shape) {
  nb::object lengths = nb::int_(shape[0]);
  if (shape.size() > 1) {
    nb::list each;
    for (const Py_ssize_t length : shape) each.append(length);
    lengths = std::move(each);
  }
  nb::object array = numpy.empty(lengths, std::same_as<T, bool> ? numpy.mask : numpy.int64);
  if (!open(array, true)) throw std::bad_alloc();
  return array;
}
template nb::object PlainArray::make<bool>(std::span<const Py_ssize_t>);
template nb::object PlainArray::make<std::int64_t>(std::span<const Py_ssize_t>);

}  // namespace roost::python
