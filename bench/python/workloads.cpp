// The generated systems of the C++ benchmarks, for the Python ones.
#include <nanobind/stl/pair.h>

#include <string>

#include "bindings/arrays.hpp"
#include "workloads/workload.hpp"

NB_MODULE(roost_workloads, module) {
  using namespace roost::python;
  using namespace roost::workloads;

  nb::enum_<Kind> kinds(module, "Kind");
  for (const Kind kind : all_kinds) kinds.value(std::string(name(kind)).c_str(), kind);
  module.def("dimensions", dimensions);
  module.def("full_side", full_side);

  nb::class_<Workload>(module, "Workload")
      .def(nb::init<Kind, int>())
      .def("row_start", [](const Workload& self) { return to_numpy(self.row_start()); })
      .def("column", [](const Workload& self) { return to_numpy(self.column()); })
      .def("rhs", [](const Workload& self) { return to_numpy(self.rhs()); })
      .def("values", [](const Workload& self, int step) { return to_numpy(self.values(step)); })
      .def("changes", [](const Workload& self, int step) {
        Changes changes = self.changes(step);
        return std::pair(to_numpy(std::move(changes.positions)), to_numpy(std::move(changes.values)));
      });
}
