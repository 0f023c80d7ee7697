#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "roost/io.hpp"

namespace roost::python {

namespace {

using std::int64_t;
using Self = Held<Matrix>;
using Shape = std::pair<int64_t, int64_t>;
template <class T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Matrix real_form(const Device& device, Shape shape, const Column<int>& row, const Column<int>& column,
                 const Column<double>& real, const Column<double>& imag) {
  const auto copy = [](const auto& array) { return std::vector(array.data(), array.data() + array.size()); };
  const io::MatrixHeader header{"A", shape.first, shape.second, io::Field::complex};
  return io::to_matrix({header, copy(row), copy(column), copy(real), copy(imag)}, device);
}

template <class... Arguments>
void update(Self& A, bool add, const Arguments&... arguments) {
  const WithoutGil guard;
  add ? A->add(arguments...) : A->set(arguments...);
}

void bind_updates(nb::class_<Self>& matrix) {
  matrix.def("update_positions", update<Indices, Values>)
      .def("update_entries", update<Indices, Indices, Values>)
      .def("update_runs", [](Self& A, bool add, int64_t first, int64_t length, int64_t stride, int64_t count,
                             Values values) { update(A, add, Runs{first, length, stride, count}, values); })
      .def("update_ranges",
           [](Self& A, bool add, const std::vector<std::pair<int64_t, int64_t>>& pairs, Values values) {
             std::vector<Range> ranges;
             ranges.reserve(pairs.size());
             for (const auto& [first, length] : pairs) ranges.push_back({first, length});
             update(A, add, std::span<const Range>(ranges), values);
           })
      .def("update_blocks", [](Self& A, bool add, Indices rows, Indices cols, int height, int width,
                               Values values) { update(A, add, Blocks{rows, cols, height, width}, values); })
      .def("update_from",
           [](Self& A, bool add, Values whole, Indices positions) {
             const WithoutGil guard;
             add ? A->add_from(whole, positions) : A->set_from(whole, positions);
           })
      .def("assign_values", [](Self& A, Values whole) { without_gil([&] { A->assign(whole); }); })
      .def("assign_matrix",
           [](Self& A, Format format, Shape shape, Indices row, Indices column, Values value, int base, bool triangle) {
             const WithoutGil guard;
             A->assign({format, shape.first, row, column, value, {shape.second, base, triangle}});
           })
      .def("checkpoint", [](Self& A) { without_gil([&] { A->checkpoint(); }); })
      .def("restore", [](Self& A) { without_gil([&] { A->restore(); }); });
}

void bind_reading(nb::class_<Self>& matrix) {
  matrix.def("shape", [](Self& A) { return Shape(A->rows(), A->cols()); })
      .def("size", [](Self& A) { return A->size(); })
      .def("entries", [](Self& A) { return A->entries(); })
      .def("values", [](Self& A, Output whole) { without_gil([&] { A->values(whole); }); })
      .def("multiply", [](Self& A, Values x, Output y) { without_gil([&] { A->multiply(x, y); }); })
      .def("locate", [](Self& A, Indices rows,
                        Indices cols) { return to_numpy(without_gil([&] { return A->locate(rows, cols); })); })
      .def("get_positions",
           [](Self& A, Indices positions) { return to_numpy(without_gil([&] { return A->get(positions); })); })
      .def("get_entries", [](Self& A, Indices rows,
                             Indices cols) { return to_numpy(without_gil([&] { return A->get(rows, cols); })); })
      .def("to_csr", [](Self& A) {
        HostCsr host = without_gil([&] { return A->to_csr(); });
        return std::tuple(to_numpy(std::move(host.value)), to_numpy(std::move(host.column)),
                          to_numpy(std::move(host.row_start)));
      });
}

}  // namespace

void bind_matrix(nb::module_& module) {
  nb::enum_<Format>(module, "Format").value("csr", Format::csr).value("csc", Format::csc).value("coo", Format::coo);

  nb::class_<Ranks>(module, "Ranks")
      .def("__init__",
           [](Ranks* self, std::uintptr_t communicator) {
             // NOLINTNEXTLINE(performance-no-int-to-ptr): mpi4py gives its address as an integer.
             const auto* address = reinterpret_cast<const void*>(communicator);
             new (self) Ranks(without_gil([&] { return Ranks::load_mpi(address); }));
           })
      .def("device_name", [](const Ranks& ranks) { return without_gil([&] { return ranks.device().name(); }); });

  // The matrix keeps the Python device alive, and so the owner of its stream.
  nb::class_<Self> matrix(module, "Matrix");
  matrix
      .def(
          "__init__",
          [](Self* self, const Device& device, Format format, Shape shape, Indices row, Indices column, Values value,
             int base, bool triangle) {
            const SparseArrays arrays{format, shape.first, row, column, value, {shape.second, base, triangle}};
            new (self) Self(without_gil([&] { return Matrix(arrays, device); }));
          },
          nb::keep_alive<1, 2>())
      .def_static(
          "across",
          [](const Device& device, const Ranks& ranks, Format format, Shape shape, Indices row, Indices column,
             Values value, int base, bool triangle) {
            const SparseArrays arrays{format, shape.first, row, column, value, {shape.second, base, triangle}};
            return new Self(without_gil([&] { return Matrix(arrays, ranks, device); }));
          },
          nb::rv_policy::take_ownership, nb::keep_alive<0, 1>())
      .def("first_row", [](Self& A) { return A->first_row(); })
      .def_static(
          "real_form",
          [](const Device& device, Shape shape, const Column<int>& row, const Column<int>& column,
             const Column<double>& real, const Column<double>& imag) {
            return new Self(without_gil([&] { return real_form(device, shape, row, column, real, imag); }));
          },
          nb::rv_policy::take_ownership, nb::keep_alive<0, 1>());
  bind_updates(matrix);
  bind_reading(matrix);
}

}  // namespace roost::python
