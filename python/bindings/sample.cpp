#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "roost/graph.hpp"
#include "roost/sampler.hpp"
#include "roost/search.hpp"

namespace nanobind::detail {

template <>
struct type_caster<roost::IndexOutput> : ViewCaster<roost::IndexOutput, std::int32_t, std::int64_t> {};

template <>
struct type_caster<roost::Reals> {
  NB_TYPE_CASTER(roost::Reals, const_name("object"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    return try_cast(source, array_, false) &&
           take<double, float, std::int64_t, std::int32_t, std::uint64_t, std::uint32_t>();
  }

 private:
  template <class... T>
  bool take() {
    return (... || (array_.dtype() == nanobind::dtype<T>() &&
                    (value = std::span(static_cast<const T*>(array_.data()), array_.size()), true)));
  }

  ndarray<nanobind::ro, c_contig> array_;  // keeps the memory alive during the call
};

}  // namespace nanobind::detail

namespace roost::python {

namespace {

using std::int64_t;
using Devices = std::vector<Device>;
using Released = nb::call_guard<WithoutGil>;

Side side_named(std::string_view word) { return enumerator_named(word, Side::right, "side"); }

void bind_search(nb::module_& module) {
  module.def(
      "search",
      [](const Device& device, Reals keys, Reals queries, IndexOutput out, std::string_view side, bool assume_sorted) {
        roost::search(keys, queries, out, {side_named(side), assume_sorted}, device);
      },
      Released());
  using Self = Held<SearchIndex>;
  nb::class_<Self>(module, "SearchIndex")
      .def("__init__", [](Self* self, const Device& device,
                          Reals keys) { new (self) Self(without_gil([&] { return SearchIndex(keys, device); })); })
      .def("size", [](Self& index) { return index->keys().size(); })
      .def(
          "search",
          [](Self& index, Reals queries, IndexOutput out, std::string_view side) {
            index->search(queries, out, side_named(side));
          },
          Released());
}

void bind_sampler(nb::module_& module) {
  using Self = Held<Sampler>;
  nb::class_<Self>(module, "Sampler")
      .def("__init__",
           [](Self* self, const Devices& devices, Reals weights, std::uint64_t seed) {
             new (self) Self(without_gil([&] { return Sampler(weights, {seed}, devices); }));
           })
      .def(
          "size", [](Self& sampler) { return sampler->size(); }, Released())
      .def(
          "total", [](Self& sampler) { return sampler->total(); }, Released())
      .def(
          "draw",
          [](Self& sampler, IndexOutput out, bool distinct) {
            distinct ? sampler->draw_distinct(out) : sampler->draw(out);
          },
          Released())
      .def(
          "set", [](Self& sampler, Indices items, Reals weights) { sampler->set(items, weights); }, Released())
      .def(
          "add", [](Self& sampler, Indices items, Reals amounts) { sampler->add(items, amounts); }, Released())
      .def(
          "append", [](Self& sampler, Reals weights) { sampler->append(weights); }, Released())
      .def("weights", [](Self& sampler, Output whole) { sampler->weights(whole); }, Released());
}

void bind_graph(nb::module_& module) {
  using Self = Held<Graph>;
  nb::class_<Self>(module, "Graph")
      .def("nodes", [](Self& graph) { return graph->nodes(); })
      .def("size", [](Self& graph) { return graph->size(); })
      .def(
          "edges", [](Self& graph, IndexOutput source, IndexOutput target) { graph->edges(source, target); },
          Released())
      .def(
          "degrees", [](Self& graph, IndexOutput out) { graph->degrees(out); }, Released())
      .def("laplacian", [](Self& graph) { return new Held(without_gil([&] { return graph->laplacian(); })); });
  module.def("preferential_attachment",
             [](const Devices& devices, int64_t nodes, int64_t links, std::uint64_t seed, bool has_start,
                Indices source, Indices target, std::optional<int64_t> start_nodes, double exponent, double offset,
                Reals fitness, bool simple) {
               GrowthOptions options{seed, {}, exponent, offset, fitness, simple};
               if (has_start) options.start = {source, target, start_nodes};
               return new Self(without_gil([&] { return preferential_attachment(nodes, links, options, devices); }));
             });
  module.def("chung_lu", [](const Devices& devices, Reals degrees, std::uint64_t seed) {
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
