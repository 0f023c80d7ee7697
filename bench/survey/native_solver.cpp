// A first answer and a step through C++ and C, and through Eigen's factorisation as a peer.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <Eigen/SparseCholesky>
#include <optional>

#include "native.hpp"
#include "roost/roost.h"
#include "roost/solver.hpp"

namespace roost::bench {

namespace {

using Change = std::pair<Array<const int>, Array<const double>>;

struct System {
  Array<const double> value;
  Array<const int> column, row_start;
  Array<const double> b;
  Array<double> x;
  std::vector<Change> changes;

  [[nodiscard]] int rows() const { return static_cast<int>(b.size()); }
};

/// Two calls: the first answer, and the step to the next change.
template <class Interface, class... Arguments>
std::pair<Call, Call> calls(const System& system, const Arguments&... arguments) {
  const auto solver = std::make_shared<std::optional<Interface>>();
  const auto steps = std::make_shared<std::size_t>();
  return {{[=] {
            solver->emplace(system, arguments...).solve(system);
            *steps = 0;
          }},
          {[=] {
            const auto& [positions, values] = system.changes.at((*steps)++);
            solver->value().set(span_of(positions), span_of(values));
            solver->value().solve(system);
          }}};
}

class ThroughCpp {
 public:
  ThroughCpp(const System& A, const Device& device)
      : solver_(Matrix(csr(A.rows(), span_of(A.row_start), span_of(A.column), span_of(A.value)), device)) {}
  void set(std::span<const int> positions, std::span<const double> values) { solver_.matrix().set(positions, values); }
  void solve(const System& system) { solver_.solve(span_of(system.b), span_of(system.x)); }

 private:
  Solver solver_;
};

void check(roost_status status) {
  if (status != ROOST_OK) throw std::runtime_error(roost_last_error());
}

class ThroughC {
 public:
  ThroughC(const System& A, const std::shared_ptr<roost_device>& device) {
    roost_matrix* matrix = nullptr;
    check(roost_matrix_create(device.get(), ROOST_CSR, A.rows(), A.rows(), std::ssize(span_of(A.value)),
                              A.row_start.data(), A.column.data(), A.value.data(), 0, &matrix));
    matrix_.reset(matrix, roost_matrix_destroy);
    roost_solver* solver = nullptr;
    check(roost_solver_create(matrix, ROOST_AUTOMATIC, 0, 0, &solver));
    solver_.reset(solver, roost_solver_destroy);
  }
  void set(std::span<const int> positions, std::span<const double> values) {
    check(roost_matrix_update(matrix_.get(), ROOST_SET, std::ssize(positions), positions.data(), values.data()));
  }
  void solve(const System& system) { check(roost_solve(solver_.get(), system.b.data(), system.x.data(), nullptr)); }

 private:
  std::shared_ptr<roost_matrix> matrix_;
  std::shared_ptr<roost_solver> solver_;
};

/// For symmetric matrices in host memory. It analyses the pattern once.
class ThroughLdlt {
 public:
  explicit ThroughLdlt(const System& A)
      : A_(Eigen::Map<const Sparse>(A.rows(), A.rows(), std::ssize(span_of(A.value)), A.row_start.data(),
                                    A.column.data(), A.value.data())) {
    factors_.analyzePattern(A_);
  }
  void set(std::span<const int> positions, std::span<const double> values) {
    for (std::size_t k = 0; k < positions.size(); ++k) A_.valuePtr()[positions[k]] = values[k];
  }
  void solve(const System& system) {
    factors_.factorize(A_);
    Eigen::VectorXd::Map(system.x.data(), A_.rows()) = factors_.solve(Eigen::VectorXd::Map(system.b.data(), A_.rows()));
  }

 private:
  using Sparse = Eigen::SparseMatrix<double>;
  Sparse A_;
  Eigen::SimplicialLDLT<Sparse> factors_;
};

}  // namespace

void bind_solver(nb::module_& module) {
  nb::class_<System>(module, "System")
      .def(nb::init<Array<const double>, Array<const int>, Array<const int>, Array<const double>, Array<double>,
                    std::vector<Change>>())
      .def("through_cpp", [](const System& self, const Device& device) { return calls<ThroughCpp>(self, device); })
      .def("through_ldlt", [](const System& self) { return calls<ThroughLdlt>(self); })
      .def("through_c", [](const System& self, const Device& like) {
        roost_device* device = nullptr;
        check(roost_device_create(like.index(), nullptr, &device));
        return calls<ThroughC>(self, std::shared_ptr<roost_device>(device, roost_device_destroy));
      });
}

}  // namespace roost::bench
