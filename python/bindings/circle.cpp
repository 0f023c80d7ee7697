#include "roost/circle.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "bindings.hpp"

namespace roost::python {

namespace {

Values values_of(const Numbers& numbers) {
  return is_single(numbers.type) ? Values(numbers.as<float>()) : Values(numbers.as<double>());
}

/// An array that the caller did not give is empty.
Points points_of(int dimensions, bool interleaved, const Numbers& x, const Numbers& y, const Numbers& z,
                 const Numbers& weights) {
  return {dimensions, {values_of(x), values_of(y), values_of(z)}, interleaved, values_of(weights)};
}

CircleMethod method_named(std::string_view word) {
  return enumerator_named(word, CircleMethod::circumscribed, "method");
}

constexpr int words_of_fit = sizeof(CircleFit) / sizeof(double);

std::pair<int, std::map<std::string_view, int>> layout() {
  const CircleFit fit;
  const auto word = [&](const auto& field) {
    return static_cast<int>((reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&fit)) /
                            sizeof(double));
  };
  return {words_of_fit,
          {{"center", word(fit.center)},
           {"radius", word(fit.radius)},
           {"normal", word(fit.normal)},
           {"points", word(fit.points)},
           {"status", word(fit.status)},
           {"rms", word(fit.rms)},
           {"min_distance", word(fit.min_distance)},
           {"max_distance", word(fit.max_distance)},
           {"center_error", word(fit.center_error)},
           {"radius_error", word(fit.radius_error)},
           {"flatness", word(fit.flatness)}}};
}

void fit(const Device& device, int dimensions, bool interleaved, const Numbers& x, const Numbers& y, const Numbers& z,
         const Numbers& weights, const Indices& start, std::int64_t length, std::string_view method,
         double outlier_distance, bool distances, const Marks& outliers, const Marks& words) {
  const CircleOptions options{method_named(method),
                              outlier_distance,
                              {static_cast<std::uint8_t*>(outliers.data), static_cast<std::size_t>(outliers.size)},
                              distances};
  const std::span out(static_cast<CircleFit*>(words.data), words.size / words_of_fit);
  fit_circles(points_of(dimensions, interleaved, x, y, z, weights), {start, length}, out, options, device);
}

}  // namespace

void bind_circle(nb::module_& module) {
  module.def("circle_layout", layout);
  module.def("circle_statuses", [] { return names_up_to(CircleStatus::not_converged); });
  module.def("fit_circles", fit, nb::call_guard<WithoutGil>());

  nb::class_<CircleAccumulator>(module, "CircleAccumulator")
      .def(nb::init<const Device&>(), nb::keep_alive<1, 2>())
      .def(
          "add",
          [](CircleAccumulator& self, int dimensions, bool interleaved, const Numbers& x, const Numbers& y,
             const Numbers& z,
             const Numbers& weights) { self.add(points_of(dimensions, interleaved, x, y, z, weights)); },
          nb::call_guard<WithoutGil>())
      .def("circle", [](const CircleAccumulator& self, std::string_view method) {
        const Circle circle = without_gil([&] { return self.circle(method_named(method)); });
        std::vector<double> words(sizeof(Circle) / sizeof(double));
        std::memcpy(words.data(), &circle, sizeof(Circle));
        return to_numpy(std::move(words));
      });
}

}  // namespace roost::python
