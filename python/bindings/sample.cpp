#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "roost/graph.hpp"
#include "roost/sampler.hpp"
#include "roost/search.hpp"

namespace roost::python {

namespace {

using std::int64_t;
using Devices = std::vector<Device>;
using Released = nb::call_guard<WithoutGil>;

// Arrays come in as Numbers and Marks, which have a quicker way from Python. The package has chosen their types.

template <class T>
std::span<const T> items_of(const Numbers& numbers) {
  return {static_cast<const T*>(numbers.data), static_cast<std::size_t>(numbers.size)};
}

Indices indices(const Numbers& numbers) {
  if (numbers.type == NumberType::int32) return items_of<std::int32_t>(numbers);
  if (numbers.type == NumberType::int64) return items_of<int64_t>(numbers);
  throw nb::type_error("indices must be int32 or int64");
}

Reals reals(const Numbers& numbers) {
  if (numbers.type == NumberType::float64) return items_of<double>(numbers);
  if (numbers.type == NumberType::float32) return items_of<float>(numbers);
  if (numbers.type == NumberType::uint64) return items_of<std::uint64_t>(numbers);
  if (numbers.type == NumberType::uint32) return items_of<std::uint32_t>(numbers);
  if (numbers.type == NumberType::int64) return items_of<int64_t>(numbers);
  if (numbers.type == NumberType::int32) return items_of<std::int32_t>(numbers);
  throw nb::type_error("numbers must be real, and have 32 or 64 bits");
}

IndexOutput output(const Marks& out) {
  if (out.type == NumberType::int32) return std::span(static_cast<std::int32_t*>(out.data), out.size);
  if (out.type == NumberType::int64) return std::span(static_cast<int64_t*>(out.data), out.size);
  throw nb::type_error("out must hold int32 or int64");
}

Side side_named(std::string_view word) { return enumerator_named(word, Side::right, "side"); }

void bind_search(nb::module_& module) {
  module.def(
      "search",
      [](const Device& device, Numbers keys, Numbers queries, Marks out, std::string_view side, bool assume_sorted) {
        roost::search(reals(keys), reals(queries), output(out), {side_named(side), assume_sorted}, device);
      },
      Released());
  using Self = Held<SearchIndex>;
  nb::class_<Self>(module, "SearchIndex")
      .def("__init__",
           [](Self* self, const Device& device, Numbers keys) {
             new (self) Self(without_gil([&] { return SearchIndex(reals(keys), device); }));
           })
      .def("size", [](Self& index) { return index->keys().size(); })
      .def(
          "search",
          [](Self& index, Numbers queries, Marks out, std::string_view side) {
            index->search(reals(queries), output(out), side_named(side));
          },
          Released());
}

void bind_sampler(nb::module_& module) {
  using Self = Held<Sampler>;
  nb::class_<Self>(module, "Sampler")
      .def("__init__",
           [](Self* self, const Devices& devices, Numbers weights, std::uint64_t seed) {
             new (self) Self(without_gil([&] { return Sampler(reals(weights), {seed}, devices); }));
           })
      .def(
          "size", [](Self& sampler) { return sampler->size(); }, Released())
      .def(
          "total", [](Self& sampler) { return sampler->total(); }, Released())
      .def(
          "draw",
          [](Self& sampler, Marks out, bool distinct) {
            distinct ? sampler->draw_distinct(output(out)) : sampler->draw(output(out));
          },
          Released())
      .def(
          "set", [](Self& sampler, Numbers items, Numbers weights) { sampler->set(indices(items), reals(weights)); },
          Released())
      .def(
          "add", [](Self& sampler, Numbers items, Numbers amounts) { sampler->add(indices(items), reals(amounts)); },
          Released())
      .def(
          "append", [](Self& sampler, Numbers weights) { sampler->append(reals(weights)); }, Released())
      .def(
          "weights",
          [](Self& sampler, Marks whole) {
            if (whole.type != NumberType::float64) throw nb::type_error("weights are float64");
            sampler->weights(std::span(static_cast<double*>(whole.data), whole.size));
          },
          Released());
}

void bind_graph(nb::module_& module) {
  using Self = Held<Graph>;
  nb::class_<Self>(module, "Graph")
      .def("nodes", [](Self& graph) { return graph->nodes(); })
      .def("size", [](Self& graph) { return graph->size(); })
      .def(
          "edges", [](Self& graph, Marks source, Marks target) { graph->edges(output(source), output(target)); },
          Released())
      .def(
          "degrees", [](Self& graph, Marks out) { graph->degrees(output(out)); }, Released())
      .def("laplacian", [](Self& graph) { return new Held(without_gil([&] { return graph->laplacian(); })); });
  module.def("preferential_attachment",
             [](const Devices& devices, int64_t nodes, int64_t links, std::uint64_t seed, bool has_start,
                Numbers source, Numbers target, std::optional<int64_t> start_nodes, double exponent, double offset,
                Numbers fitness, bool simple) {
               GrowthOptions options{seed, {}, exponent, offset, reals(fitness), simple};
               if (has_start) options.start = {indices(source), indices(target), start_nodes};
               return new Self(without_gil([&] { return preferential_attachment(nodes, links, options, devices); }));
             });
  module.def("chung_lu", [](const Devices& devices, Numbers degrees, std::uint64_t seed) {
    return new Self(without_gil([&] { return chung_lu(reals(degrees), {seed}, devices); }));
  });
}

}  // namespace

void bind_sample(nb::module_& module) {
  bind_search(module);
  bind_sampler(module);
  bind_graph(module);
}

}  // namespace roost::python
