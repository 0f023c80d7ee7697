#include "roost/matrix.hpp"

#include "roost/error.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "sparse/matrix_core.hpp"

namespace roost {

namespace detail {

void require_length(const char* array, std::int64_t length, std::int64_t expected, const char* what) {
  if (length == expected) return;
  throw InputError(text(array, " has length ", length, ", but there are ", expected, " ", what));
}

int checked_size(std::int64_t size, const char* what) {
  if (size < 0) throw InputError(text("the number of ", what, " is ", size, "; it cannot be negative"));
  if (size > max_matrix_size) throw InputError(text(size, " ", what, " are past the limit of ", max_matrix_size));
  return static_cast<int>(size);
}

}  // namespace detail

namespace {

using detail::Call;
using detail::Coordinates;
using detail::MatrixCore;
using detail::Operation;

template <class F>
void change(const Device& device, MatrixCore& core, F f) {
  const detail::Stopwatch watch;
  const Call call(*device.context());
  f();
  device.context()->synchronize();
  core.totals().ms += watch.ms();
}

void update(const Device& device, MatrixCore& core, const detail::Selection& where, Values values, Operation how) {
  change(device, core, [&] { core.update(where, values, how); });
}

/// whole[positions[k]], and zero where that is out of range.
std::vector<double> gather_on_host(Values whole, Indices positions) {
  std::vector<double> values(positions.size());
#pragma omp parallel for schedule(static) if (positions.size() > 20000)
  for (std::int64_t k = 0; k < positions.size(); ++k) {
    const std::int64_t p = positions.item_bytes() == 8 ? static_cast<const std::int64_t*>(positions.data())[k]
                                                       : static_cast<const std::int32_t*>(positions.data())[k];
    if (p < 0 || p >= whole.size()) continue;
    values[k] = whole.item_bytes() == 8 ? static_cast<const double*>(whole.data())[p]
                                        : static_cast<const float*>(whole.data())[p];
  }
  return values;
}

void update_from(const Device& device, MatrixCore& core, Values whole, Indices positions, Operation how) {
  change(device, core, [&] {
    detail::require_length("whole", whole.size(), core.size().positions, "positions in the matrix");
    detail::Context& context = *device.context();
    if (positions.size() == 0) return;
    if (!context.is_gpu() || whole.size() == 0 || !context.is_on_host(whole.data())) {
      core.update(detail::FromWhole{positions}, whole, how);
    } else if (context.is_on_host(positions.data())) {
      core.update(detail::FromWhole{positions, true}, gather_on_host(whole, positions), how);
    } else {
      std::vector<std::int32_t> narrow(positions.item_bytes() == 4 ? positions.size() : 0);
      std::vector<std::int64_t> wide(positions.size() - narrow.size());
      context.copy(wide.empty() ? static_cast<void*>(narrow.data()) : wide.data(), positions.data(), positions.bytes());
      const Indices on_host = wide.empty() ? Indices(narrow) : Indices(wide);
      core.update(detail::FromWhole{positions, true}, gather_on_host(whole, on_host), how);
    }
  });
}

}  // namespace

Matrix::Matrix(const SparseArrays& arrays, const Device& device) : device_(device) {
  const Call call(*device.context());
  core_ = ROOST_DISPATCH(*device.context(), make_matrix(device.context(), arrays));
}

std::int64_t Matrix::rows() const { return core_->size().rows; }
std::int64_t Matrix::cols() const { return core_->size().cols; }
std::int64_t Matrix::size() const { return core_->size().positions; }
std::int64_t Matrix::entries() const { return core_->size().entries; }

void Matrix::set(Indices positions, Values values) { update(device_, *core_, positions, values, Operation::set); }
void Matrix::add(Indices positions, Values values) { update(device_, *core_, positions, values, Operation::add); }
void Matrix::set_from(Values whole, Indices positions) {
  update_from(device_, *core_, whole, positions, Operation::set);
}
void Matrix::add_from(Values whole, Indices positions) {
  update_from(device_, *core_, whole, positions, Operation::add);
}
void Matrix::set(std::span<const Range> ranges, Values values) {
  update(device_, *core_, ranges, values, Operation::set);
}
void Matrix::add(std::span<const Range> ranges, Values values) {
  update(device_, *core_, ranges, values, Operation::add);
}
void Matrix::set(Runs runs, Values values) { update(device_, *core_, runs, values, Operation::set); }
void Matrix::add(Runs runs, Values values) { update(device_, *core_, runs, values, Operation::add); }
void Matrix::set(Indices rows, Indices cols, Values values) {
  update(device_, *core_, Coordinates{rows, cols}, values, Operation::set);
}
void Matrix::add(Indices rows, Indices cols, Values values) {
  update(device_, *core_, Coordinates{rows, cols}, values, Operation::add);
}
void Matrix::set(const Blocks& blocks, Values values) { update(device_, *core_, blocks, values, Operation::set); }
void Matrix::add(const Blocks& blocks, Values values) { update(device_, *core_, blocks, values, Operation::add); }

void Matrix::assign(Values whole) {
  change(device_, *core_, [&] { core_->assign(whole); });
}
void Matrix::assign(const SparseArrays& arrays) {
  change(device_, *core_, [&] { core_->assign(arrays); });
}
void Matrix::touch(Indices rows) {
  change(device_, *core_, [&] { core_->touch(rows); });
}
void Matrix::checkpoint() {
  change(device_, *core_, [&] { core_->checkpoint(); });
}
void Matrix::restore() {
  change(device_, *core_, [&] { core_->restore(); });
}

DeviceView Matrix::device_view() {
  const Call call(*device_.context());
  return core_->device_view();
}

std::vector<int> Matrix::locate(Indices rows, Indices cols) const {
  const Call call(*device_.context());
  return core_->locate({rows, cols});
}

std::vector<double> Matrix::get(Indices positions) const {
  const Call call(*device_.context());
  return core_->get(positions);
}

std::vector<double> Matrix::get(Indices rows, Indices cols) const {
  const Call call(*device_.context());
  return core_->get(Coordinates{rows, cols});
}

void Matrix::values(Output whole) const {
  const Call call(*device_.context());
  core_->values(whole);
}

std::vector<double> Matrix::values() const {
  std::vector<double> whole(size());
  values(whole);
  return whole;
}

HostCsr Matrix::to_csr() const {
  const Call call(*device_.context());
  return core_->to_csr();
}

void Matrix::multiply(Values x, Output y) const {
  const Call call(*device_.context());
  core_->multiply(x, y);
}

std::vector<Norms> Matrix::residual_norms(Values b, Values x, int unknowns_per_node) const {
  const Call call(*device_.context());
  return core_->residual_norms(b, x, unknowns_per_node);
}

std::vector<double> Matrix::operator*(Values x) const {
  std::vector<double> y(rows());
  multiply(x, y);
  return y;
}

}  // namespace roost
