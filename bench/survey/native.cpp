#include "native.hpp"

#include <nanobind/stl/string.h>

#include "roost/io.hpp"
#include "workloads/hard.hpp"
#include "workloads/workload.hpp"

namespace roost::bench {

namespace {

template <class T>
nb::object to_numpy(const std::vector<T>& items) {
  return nb::ndarray<nb::numpy, T>(const_cast<T*>(items.data()), {items.size()}).cast(nb::rv_policy::copy);
}

template <class Kinds>
auto named(const Kinds& kinds, const std::string& wanted) {
  for (const auto kind : kinds) {
    if (name(kind) == wanted) return kind;
  }
  throw std::invalid_argument("there is no system called " + wanted);
}

void bind_systems(nb::module_& module) {
  module.def("workload", [](const std::string& which, double rows, int steps) {
    const workloads::Kind kind = named(workloads::all_kinds, which);
    const workloads::Workload A(kind, side_for(kind, rows));
    nb::list changes;
    for (int step = 1; step <= steps; ++step) {
      const workloads::Changes change = A.changes(step);
      changes.append(nb::make_tuple(to_numpy(change.positions), to_numpy(change.values)));
    }
    return nb::make_tuple(nb::make_tuple(to_numpy(A.values(0)), to_numpy(A.column()), to_numpy(A.row_start())),
                          to_numpy(A.rhs()), changes);
  });
  module.def("hard_system", [](const std::string& which, double rows) {
    const workloads::HardSystem A = hard_system(named(workloads::all_hard, which), rows);
    return nb::make_tuple(to_numpy(A.value), to_numpy(A.column), to_numpy(A.row_start));
  });
}

}  // namespace

}  // namespace roost::bench

NB_MODULE(roost_native, module) {
  using namespace roost;
  using namespace roost::bench;
  nb::class_<Call>(module, "Call").def("__call__", [](const Call& call) { call.run(); });
  nb::class_<Device>(module, "Device")
      .def(nb::new_([](const std::string& name) { return Device::named(name); }))
      .def("peak", [](const Device& device) { return device.memory().peak; });
  module.def("read_matrix", [](const std::string& path) { return Call{[=] { io::read_matrix(path); }}; });
  bind_systems(module);
  bind_solver(module);
  bind_tools(module);
}
