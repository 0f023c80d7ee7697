#include "roost/logic.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "roost/pla.hpp"

namespace roost::python {

namespace {

using Texts = std::vector<std::pair<std::string, std::string>>;

void construct(LogicFunction* self, int inputs, int outputs, const Texts& on, const Texts& off, const Texts& dont_care,
               std::optional<bool> rest) {
  LogicFunction function(inputs, outputs);
  for (const auto& [cubes, texts] :
       {std::pair(&function.on, &on), {&function.off, &off}, {&function.dont_care, &dont_care}}) {
    for (const auto& [input_text, output_text] : *texts) cubes->add(input_text, output_text);
  }
  function.rest = !rest ? Truth::dont_care : *rest ? Truth::on : Truth::off;
  new (self) LogicFunction(std::move(function));
}

/// Calls `work` without the GIL, but lets Python's signal handlers have their turns.
template <class Work>
auto run(Work work, const LogicFunction& function, double time_limit, std::string_view method, const Device* device) {
  MinimizeOptions options{.time_limit = time_limit, .method = enumerator_named(method, PrimeMethod::cubes, "method")};
  if (device != nullptr) options.device = *device;
  options.poll = [] {
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  return without_gil([&] { return work(function, options); });
}

/// A row for each term: 0, 1 or 2 for each input, and then 0 or 1 for each output.
HostArray<std::uint8_t> digits(const Cubes& cubes) {
  std::vector<std::uint8_t> rows;
  rows.reserve(cubes.size() * (cubes.inputs() + cubes.outputs()));
  for (std::size_t k = 0; k < cubes.size(); ++k) {
    for (const std::string& text : {cubes.input_text(k), cubes.output_text(k)}) {
      for (const char c : text) rows.push_back(c == '-' ? 2 : c - '0');
    }
  }
  return to_numpy(std::move(rows));
}

}  // namespace

void bind_logic(nb::module_& module) {
  using namespace nb::literals;
  using Unlocked = nb::call_guard<WithoutGil>;
  nb::class_<Cubes>(module, "Cubes")
      .def("size", &Cubes::size)
      .def("literals", &Cubes::literals)
      .def("term",
           [](const Cubes& cubes, std::size_t k) { return std::pair(cubes.input_text(k), cubes.output_text(k)); })
      .def("digits", digits);
  nb::class_<LogicFunction>(module, "LogicFunction")
      .def("__init__", construct, "inputs"_a, "outputs"_a, "on"_a, "off"_a, "dont_care"_a, "rest"_a.none())
      .def("inputs", &LogicFunction::inputs)
      .def("outputs", &LogicFunction::outputs)
      .def_ro("on", &LogicFunction::on)
      .def_ro("off", &LogicFunction::off)
      .def_ro("dont_care", &LogicFunction::dont_care)
      .def("rest",
           [](const LogicFunction& f) {
             return f.rest == Truth::dont_care ? std::nullopt : std::optional(f.rest == Truth::on);
           })
      .def_rw("inverted", &LogicFunction::inverted)
      .def_rw("input_names", &LogicFunction::input_names)
      .def_rw("output_names", &LogicFunction::output_names);
  module.def("from_minterms", from_minterms, Unlocked());
  module.def("read_pla", io::read_pla, Unlocked());
  module.def("write_pla", io::write_pla, Unlocked());
  module.def("pla_text", io::pla_text, Unlocked());
  module.def("formula", formula, Unlocked());
  module.def(
      "minimize",
      [](const LogicFunction& function, double time_limit, std::string_view method, const Device* device) {
        Minimized result = run(minimize, function, time_limit, method, device);
        return std::tuple(std::move(result.cover), result.lower_bound, std::move(result.primes),
                          std::move(result.essential));
      },
      "function"_a, "time_limit"_a, "method"_a, "device"_a.none());
  module.def(
      "primes",
      [](const LogicFunction& function, std::string_view method, const Device* device) {
        return run(primes, function, 0, method, device);
      },
      "function"_a, "method"_a, "device"_a.none());
}

}  // namespace roost::python
