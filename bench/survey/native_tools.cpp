// The smaller tools through C++. Results go to arrays that the caller keeps.
#include <nanobind/stl/complex.h>
#include <nanobind/stl/string.h>

#include "native.hpp"
#include "roost/circle.hpp"
#include "roost/compare.hpp"
#include "roost/graph.hpp"
#include "roost/logic.hpp"
#include "roost/pla.hpp"
#include "roost/sampler.hpp"
#include "roost/search.hpp"

namespace roost::bench {

namespace {

using Doubles = Array<const double>;
using Items = Array<std::int64_t>;
using Bytes = Array<std::uint8_t>;

template <class T>
void bind_search(nb::module_& module) {
  module.def(
      "search",
      [](const Device& device, const Array<const T>& keys, const Array<const T>& queries, const Items& out) {
        return Call{[=] { roost::search(span_of(keys), span_of(queries), span_of(out), {}, device); }};
      },
      nb::arg(), nb::arg().noconvert(), nb::arg().noconvert(), nb::arg());
}

template <class T>
void bind_comparisons(nb::module_& module) {
  module.def(
      "compare",
      [](const Device& device, const Array<const T>& a, const Array<const T>& b, const Bytes& out) {
        return Call{[=] { compare(span_of(a), Relation::greater, span_of(b), span_of(out), device); }};
      },
      nb::arg(), nb::arg().noconvert(), nb::arg().noconvert(), nb::arg());
  module.def(
      "spectra",
      [](const Device& device, const Array<const T>& a, const Array<const T>& b, const Bytes& out) {
        const auto spectra = std::make_shared<SpectrumComparison>(a.shape(1), SpectrumOptions{}, device);
        return Call{[=] { spectra->compare(span_of(a), span_of(b), span_of(out)); }};
      },
      nb::arg(), nb::arg().noconvert(), nb::arg().noconvert(), nb::arg());
}

void bind_sampling(nb::module_& module) {
  module.def("draw", [](const Device& device, const Doubles& weights, bool distinct, const Items& out) {
    return Call{[=] {
      Sampler sampler(span_of(weights), {.seed = 1}, device);
      distinct ? sampler.draw_distinct(span_of(out)) : sampler.draw(span_of(out));
    }};
  });
  module.def("set_and_draw", [](const Device& device, const Doubles& weights, const Items& items, const Doubles& values,
                                const Items& out) {
    return Call{[=, sampler = Sampler(span_of(weights), {.seed = 1}, device)]() mutable {
      sampler.set(span_of(items), span_of(values));
      sampler.draw(span_of(out));
    }};
  });
  module.def("attachment", [](const Device& device, int nodes, int links, double exponent) {
    return Call{[=] { preferential_attachment(nodes, links, {.seed = 1, .exponent = exponent}, device); }};
  });
  module.def("chung_lu", [](const Device& device, const Doubles& degrees) {
    return Call{[=] { chung_lu(span_of(degrees), {.seed = 1}, device); }};
  });
}

CircleOptions circle_options(const std::string& method, bool distances) {
  CircleOptions options{.distances = distances};
  while (name(options.method) != method) {
    if (options.method == CircleMethod::circumscribed) throw std::invalid_argument("there is no method " + method);
    options.method = static_cast<CircleMethod>(static_cast<int>(options.method) + 1);
  }
  return options;
}

void bind_circles(nb::module_& module) {
  module.attr("fit_bytes") = sizeof(CircleFit);
  module.def("fit_circle", [](const Device& device, const Doubles& points, const std::string& method, bool distances) {
    const CircleOptions options = circle_options(method, distances);
    return Call{
        [=] { fit_circle(points.shape(1) == 2 ? xy(span_of(points)) : xyz(span_of(points)), options, device); }};
  });
  module.def("fit_circles", [](const Device& device, const Doubles& points, const Items& starts,
                               const std::string& method, bool distances, const Bytes& out) {
    const CircleOptions options = circle_options(method, distances);
    return Call{[=] {
      const PointSets sets =
          points.ndim() == 3 ? sets_of(static_cast<std::int64_t>(points.shape(1))) : sets_from(span_of(starts));
      const std::span fits(reinterpret_cast<CircleFit*>(out.data()), out.size() / sizeof(CircleFit));
      fit_circles(xy(span_of(points)), sets, fits, options, device);
    }};
  });
}

}  // namespace

void bind_tools(nb::module_& module) {
  bind_search<int>(module);
  bind_search<double>(module);
  bind_comparisons<float>(module);
  bind_comparisons<double>(module);
  bind_comparisons<std::complex<float>>(module);
  bind_sampling(module);
  bind_circles(module);
  module.def("minimize", [](const Device& device, const std::string& path) {
    return Call{[device, function = io::read_pla(path)] { minimize(function, {.device = device}); }};
  });
}

}  // namespace roost::bench
