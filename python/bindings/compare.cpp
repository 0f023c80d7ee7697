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

std::span<const std::uint8_t> bytes_of(const Numbers& bits) {
  return {static_cast<const std::uint8_t*>(bits.data), static_cast<std::size_t>(bits.size)};
}

void relate(const Device& device, const Numbers& a, std::string_view relation, const Operand& b, const Marks& out) {
  compare(a, enumerator_named(relation, Relation::not_equal, "relation"), b, out, device);
}

}  // namespace

void bind_compare(nb::module_& module) {
  const nb::call_guard<WithoutGil> released;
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
      "count_bits", [](const Device& device, const Numbers& bits) { return count_bits(bytes_of(bits), device); },
      released);
  module.def(
      "list_bits",
      [](const Device& device, const Numbers& bits, const Marks& out) {
        list_bits(bytes_of(bits), {static_cast<std::int64_t*>(out.data), static_cast<std::size_t>(out.size)}, device);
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
