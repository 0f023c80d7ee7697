#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "roost/compare.hpp"

namespace roost::python {

namespace {

using Scalar = std::variant<std::int64_t, std::uint64_t, double, std::complex<double>>;

Marks in_form(Marks out, bool packed) {
  out.packed = packed;
  return out;
}

Relation relation_named(std::string_view word) { return enumerator_named(word, Relation::not_equal, "relation"); }

void relate(const Device& device, const Numbers& a, std::string_view relation, const Operand& b, const Marks& out) {
  compare(a, relation_named(relation), b, out, device);
}

/// A Python float or int that is not rounded on its way, except to a single-precision array's own type, as in NumPy.
std::optional<Operand> plain_scalar(nb::handle number, NumberType type) {
  if (type == NumberType::float16) return std::nullopt;
  const bool single = is_single(type);
  if (double real = 0; PyFloat_CheckExact(number.ptr()) && nb::try_cast(number, real))
    return single ? Operand(static_cast<float>(real)) : Operand(real);
  if (std::int64_t whole = 0; PyLong_CheckExact(number.ptr()) && nb::try_cast(number, whole))
    return single ? Operand(static_cast<float>(static_cast<double>(whole))) : Operand(whole);
  return std::nullopt;
}

nb::object plain_compare(const Device& device, nb::handle a, std::string_view relation, nb::handle b,
                         std::string_view output, nb::handle out) {
  const PlainArray left(a), right(b);
  if (left.shape().empty()) return nb::none();
  const Numbers& items = left.numbers();
  const bool alike = right.has_shape_of(left) && right.numbers().type == items.type;
  const std::optional<Operand> other = alike ? right.numbers() : plain_scalar(b, items.type);
  if (!other) return nb::none();
  if (output == "count" && out.is_none())
    return nb::int_(without_gil([&] { return count_where(items, relation_named(relation), *other, device); }));
  PlainArray marks;
  if (output != "bool" || !(out.is_none() || (marks.open(out, true) && marks.has_shape_of(left)))) return nb::none();
  nb::object result = marks ? nb::borrow(out) : marks.make<bool>(left.shape());
  without_gil([&] { relate(device, items, relation, *other, marks.marks()); });
  return result;
}

}  // namespace

void bind_compare(nb::module_& module) {
  const nb::call_guard<WithoutGil> released;
  module.def("number_types", [] { return names_up_to(NumberType::complex128); });
  module.def("plain_compare", plain_compare, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg().none());
  module.def(
      "compare",
      [](const Device& device, const Numbers& a, std::string_view relation, const Numbers& b, const Marks& out,
         bool packed) { relate(device, a, relation, b, in_form(out, packed)); },
      released);
  module.def(
      "compare_scalar",
      [](const Device& device, const Numbers& a, std::string_view relation, const Scalar& b, const Marks& out,
         bool packed) {
        relate(device, a, relation, std::visit([](auto value) { return Operand(value); }, b), in_form(out, packed));
      },
      released);
  module.def(
      "compare_bins",
      [](const Device& device, const Numbers& a, const Numbers& b, double margin_db, double floor_db, const Marks& out,
         bool packed) { compare_bins(a, b, in_form(out, packed), {margin_db, floor_db}, device); },
      released);
  module.def(
      "count_bits",
      [](const Device& device, const Numbers& bits) { return count_bits(bits.as<std::uint8_t>(), device); }, released);
  module.def(
      "list_bits",
      [](const Device& device, const Numbers& bits, const Marks& out) {
        list_bits(bits.as<std::uint8_t>(), {static_cast<std::int64_t*>(out.data), static_cast<std::size_t>(out.size)},
                  device);
      },
      released);

  using Comparison = Held<SpectrumComparison>;
  nb::class_<Comparison>(module, "SpectrumComparison")
      .def(
          "__init__",
          [](Comparison* self, const Device& device, std::int64_t length, std::string_view window,
             std::vector<double> weights) {
            const SpectrumOptions options{enumerator_named(window, Window::flattop, "window"), std::move(weights)};
            new (self) Comparison(SpectrumComparison(length, options, device));
          },
          nb::keep_alive<1, 2>())
      .def(
          "compare",
          [](Comparison& self, const Numbers& a, const Numbers& b, double margin_db, double floor_db, const Marks& out,
             bool packed) { self->compare(a, b, in_form(out, packed), {margin_db, floor_db}); },
          released);
}

}  // namespace roost::python
