#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "bindings.hpp"

namespace roost::python {

namespace {

using namespace nb::literals;
using Self = Held<Solver>;

/// Gives Python its turns during this thread's solve: to run signal handlers, and the caller's progress callback.
class Watch {
 public:
  explicit Watch(nb::handle callback) : callback_(callback) { current = this; }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { current = nullptr; }

  /// An exception from Python cancels the solve in good order, so the solver stays usable.
  bool goes_on(const Progress& progress) {
    if (raised_) return false;
    if (callback_.is_none() && Clock::now() < next_turn_) return true;
    const nb::gil_scoped_acquire acquire;
    next_turn_ = Clock::now() + interval;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (callback_.is_none() || progress.preparing) return true;
      return !nb::bool_(false).equal(callback_(progress.iteration, progress.residual));
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      return false;
    }
  }

  void rethrow() const {
    if (raised_) std::rethrow_exception(raised_);
  }

  static inline thread_local Watch* current = nullptr;

 private:
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread costs 5 ms, more than an iteration on a GPU.
  static constexpr std::chrono::milliseconds interval{200};

  nb::handle callback_;
  Clock::time_point next_turn_ = Clock::now() + interval;
  std::exception_ptr raised_;
};

nb::dict fields_of(const Report& report) {
  nb::dict fields;
  fields["status"] = name(report.status);
  fields["method"] = name(report.method);
  fields["iterations"] = report.iterations;
  fields["residual"] = report.residual;
  fields["scaled_residual"] = report.scaled_residual;
  fields["history"] = report.history;
  fields["preparation"] = name(report.preparation);
  fields["changed"] = report.changed;
  fields["update_ms"] = report.update_ms;
  fields["refresh_ms"] = report.refresh_ms;
  fields["solve_ms"] = report.solve_ms;
  fields["message"] = std::string_view(report.message);
  fields["ok"] = report.ok();
  return fields;
}

void construct(Self* self, Held<Matrix>& A, std::optional<double> tolerance, std::optional<int> max_iterations,
               std::string_view method, bool project_rhs, int unknowns_per_node, Values coordinates, Values near_null) {
  SolverOptions options{.project_rhs = project_rhs,
                        .unknowns_per_node = unknowns_per_node,
                        .coordinates = coordinates,
                        .near_null = near_null};
  options.tolerance = tolerance.value_or(options.tolerance);
  options.max_iterations = max_iterations.value_or(options.max_iterations);
  options.method = enumerator_named(method, Method::iterative, "method");
  options.throw_on_failure = false;
  options.progress = [](const Progress& progress) {
    return Watch::current == nullptr || Watch::current->goes_on(progress);
  };
  new (self) Self(without_gil([&] { return Solver(*A, options); }));
}

nb::dict solve(Self& solver, Values b, Output x, Values guess, std::optional<double> tolerance,
               std::optional<int> max_iterations, bool transpose, nb::handle progress) {
  refuse_during_solve();
  Watch watch(progress);
  Report report;
  {
    const nb::gil_scoped_release release;
    report = solver->solve(
        b, x, {.tolerance = tolerance, .max_iterations = max_iterations, .guess = guess, .transpose = transpose});
  }
  watch.rethrow();
  return fields_of(report);
}

auto plan(Self& solver) {
  const Plan found = without_gil([&] { return solver->plan(); });
  std::vector<std::pair<std::int64_t, std::int64_t>> levels;
  levels.reserve(found.levels.size());
  for (const LevelSize& level : found.levels) levels.emplace_back(level.rows, level.entries);
  return std::tuple(found.symmetric, name(found.method), found.renumbered, levels, found.unknowns_per_node,
                    found.near_null_vectors, found.floating_pieces);
}

}  // namespace

void refuse_during_solve() {
  if (Watch::current != nullptr) throw Error("Roost cannot be called from a progress callback or a signal handler");
}

void bind_solver(nb::module_& module) {
  nb::class_<Self>(module, "Solver")
      .def("__init__", construct, "matrix"_a, "tolerance"_a.none(), "max_iterations"_a.none(), "method"_a,
           "project_rhs"_a, "unknowns_per_node"_a, "coordinates"_a, "near_null"_a, nb::keep_alive<1, 2>())
      .def("solve", solve, "b"_a, "x"_a, "guess"_a, "tolerance"_a.none(), "max_iterations"_a.none(), "transpose"_a,
           "progress"_a.none())
      .def("fix",
           [](Self& solver, Indices indices, Values values) { without_gil([&] { solver->fix(indices, values); }); })
      .def("plan", plan)
      .def("precondition", [](Self& solver, Values r, Output z) { without_gil([&] { solver->precondition(r, z); }); });
}

}  // namespace roost::python
