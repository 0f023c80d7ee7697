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

Indices indices(const Numbers& numbers) {
  if (numbers.type == NumberType::int32) return numbers.as<std::int32_t>();
  if (numbers.type == NumberType::int64) return numbers.as<int64_t>();
  throw nb::type_error("indices must be int32 or int64");
}

IndexOutput output(const Marks& out) {
  if (out.type == NumberType::int32) return std::span(static_cast<std::int32_t*>(out.data), out.size);
  if (out.type == NumberType::int64) return std::span(static_cast<int64_t*>(out.data), out.size);
  throw nb::type_error("out must hold int32 or int64");
}

Side side_named(std::string_view word) { return enumerator_named(word, Side::right, "side"); }

/// search(queries, out) into a new array.
template <class F>
nb::object plain_intervals(nb::handle queries, const F& search) {
  const PlainArray asked(queries);
  if (asked.shape().empty()) return nb::none();
  PlainArray out;
  nb::object intervals = out.make<int64_t>(asked.shape());
  without_gil([&] { search(asked.numbers(), output(out.marks())); });
  return intervals;
}

nb::object plain_search(const Device& device, nb::handle keys, nb::handle queries, std::string_view side,
                        bool assume_sorted) {
  const PlainArray given(keys);
  if (given.shape().size() != 1) return nb::none();
  return plain_intervals(queries, [&](Numbers asked, IndexOutput out) {
    search(given.numbers(), asked, out, {side_named(side), assume_sorted}, device);
  });
}

void change(Sampler& sampler, bool adds, Numbers items, Numbers numbers) {
  const WithoutGil guard;
  adds ? sampler.add(indices(items), numbers) : sampler.set(indices(items), numbers);
}

nb::object plain_change(Held<Sampler>& sampler, bool adds, nb::handle items, nb::handle numbers) {
  const PlainArray where(items), given(numbers);
  const NumberType type = where.numbers().type;
  if ((type != NumberType::int32 && type != NumberType::int64) || !given || !given.has_shape_of(where))
    return nb::none();
  change(*sampler, adds, where.numbers(), given.numbers());
  return nb::bool_(true);
}

void bind_search(nb::module_& module) {
  module.def("plain_search", plain_search);
  module.def(
      "search",
      [](const Device& device, Numbers keys, Numbers queries, Marks out, std::string_view side, bool assume_sorted) {
        roost::search(keys, queries, output(out), {side_named(side), assume_sorted}, device);
      },
      Released());
  using Self = Held<SearchIndex>;
  nb::class_<Self>(module, "SearchIndex")
      .def("__init__", [](Self* self, const Device& device,
                          Numbers keys) { new (self) Self(without_gil([&] { return SearchIndex(keys, device); })); })
      .def("plain_search",
           [](Self& index, nb::handle queries, std::string_view side) {
             return plain_intervals(
                 queries, [&](Numbers asked, IndexOutput out) { index->search(asked, out, side_named(side)); });
           })
      .def("size", [](Self& index) { return index->keys().size; })
      .def(
          "search",
          [](Self& index, Numbers queries, Marks out, std::string_view side) {
            index->search(queries, output(out), side_named(side));
          },
          Released());
}

void bind_sampler(nb::module_& module) {
  using Self = Held<Sampler>;
  nb::class_<Self>(module, "Sampler")
      .def("__init__",
           [](Self* self, const Devices& devices, Numbers weights, std::uint64_t seed) {
             new (self) Self(without_gil([&] { return Sampler(weights, {seed}, devices); }));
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
      .def("change",
           [](Self& sampler, bool adds, Numbers items, Numbers numbers) { change(*sampler, adds, items, numbers); })
      .def("plain_change", plain_change)
      .def(
          "append", [](Self& sampler, Numbers weights) { sampler->append(weights); }, Released())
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
          "edges",
          [](Self& graph, Marks both) {
            const std::span ends(static_cast<std::int32_t*>(both.data), both.size);
            if (both.type != NumberType::int32) throw nb::type_error("edges are int32");
            graph->edges(ends.first(ends.size() / 2), ends.subspan(ends.size() / 2));
          },
          Released())
      .def(
          "degrees", [](Self& graph, Marks out) { graph->degrees(output(out)); }, Released())
      .def("laplacian", [](Self& graph) { return new Held(without_gil([&] { return graph->laplacian(); })); });
  module.def("preferential_attachment",
             [](const Devices& devices, int64_t nodes, int64_t links, std::uint64_t seed, bool has_start,
                Numbers source, Numbers target, std::optional<int64_t> start_nodes, double exponent, double offset,
                Numbers fitness, bool simple) {
               GrowthOptions options{seed, {}, exponent, offset, fitness, simple};
               if (has_start) options.start = {indices(source), indices(target), start_nodes};
               return new Self(without_gil([&] { return preferential_attachment(nodes, links, options, devices); }));
             });
  module.def("chung_lu", [](const Devices& devices, Numbers degrees, std::uint64_t seed) {
    return new Self(without_gil([&] { return chung_lu(degrees, {seed}, devices); }));
  });
}

}  // namespace

void bind_sample(nb::module_& module) {
  bind_search(module);
  bind_sampler(module);
  bind_graph(module);
}

}  // namespace roost::python
