#include "roost/matrix.hpp"

#include <cmath>
#include <optional>

#include "ranks/distribution.hpp"
#include "roost/error.hpp"
#include "roost/kernel.hpp"
#include "runtime/host_arrays.hpp"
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

Operation operation(bool adds) { return adds ? Operation::add : Operation::set; }

/// Global rows and columns, as the local matrix numbers them.
class Localised {
 public:
  Localised(const detail::Distribution* across, Indices rows, Indices cols, bool may_be_absent = false)
      : given_{rows, cols}, is_translated_(across != nullptr) {
    if (across == nullptr) return;
    rows_ = across->local_rows(rows);
    cols_ = across->local_columns(cols, may_be_absent);
  }
  [[nodiscard]] Coordinates coordinates() const { return is_translated_ ? Coordinates{rows_, cols_} : given_; }

 private:
  Coordinates given_;
  bool is_translated_;
  std::vector<int> rows_, cols_;
};

/// whole[positions[k]], and zero where that is out of range.
std::vector<double> gather_on_host(Values whole, const detail::HostIndices& positions) {
  const auto value = detail::reader_of(whole);
  std::vector<double> values(positions.size());
  detail::in_blocks(values.size(), 8192, [&](std::size_t first, std::size_t end) {
    for (auto k = static_cast<std::int64_t>(first); std::cmp_less(k, end); ++k) {
      const std::int64_t p = positions[k];
      if (p >= 0 && p < whole.size()) values[k] = value[p];
    }
  });
  return values;
}

}  // namespace

template <class F>
void Matrix::change(F f) {
  const detail::Stopwatch watch;
  const Call call(*device_.context());
  const detail::cpu::ThreadLimit limit(distribution_ ? distribution_->peers->most_threads()
                                                     : detail::cpu::ThreadLimit::none);
  try {
    f();
    device_.context()->synchronize();
  } catch (...) {
    if (distribution_) distribution_->failed_update = std::current_exception();
    throw;
  }
  core_->totals().ms += watch.ms();
}

template <class Selection>
void Matrix::update(const Selection& where, Values values, bool adds) {
  change([&] {
    Selection local = where;
    std::optional<Localised> numbers;
    if constexpr (requires { where.cols; }) {
      const Coordinates named = numbers.emplace(distribution_.get(), where.rows, where.cols).coordinates();
      local.rows = named.rows;
      local.cols = named.cols;
    }
    core_->update(local, values, operation(adds));
  });
}

void Matrix::update_from(Values whole, Indices positions, bool adds) {
  change([&] {
    MatrixCore& core = *core_;
    const Operation how = operation(adds);
    detail::require_length("whole", whole.size(), core.size().positions, "positions in the matrix");
    detail::Context& context = *device_.context();
    if (positions.size() == 0) return;
    if (!context.is_gpu() || whole.size() == 0 || !context.is_on_host(whole.data())) {
      core.update(detail::FromWhole{positions}, whole, how);
    } else {
      core.update(detail::FromWhole{positions, true}, gather_on_host(whole, {context, positions}), how);
    }
  });
}

Matrix::Matrix(const SparseArrays& arrays, const Device& device) : device_(device) {
  const Call call(*device.context());
  core_ = ROOST_DISPATCH(*device.context(), make_matrix(device.context(), arrays));
}

Matrix::Matrix(const SparseArrays& own_rows, const Ranks& ranks) : Matrix(own_rows, ranks, ranks.device()) {}

Matrix::Matrix(const SparseArrays& own_rows, const Ranks& ranks, const Device& device) : device_(device) {
  const Call call(*device.context());
  // One rank alone needs no more than one device does.
  if (ranks.size() == 1) {
    core_ = Matrix(own_rows, device).core_;
    return;
  }
  ranks.peers()->together([&] {
    distribution_ = std::make_shared<detail::Distribution>(device.context(), ranks.peers(), own_rows);
    core_ = ROOST_DISPATCH(*device.context(), make_matrix(device.context(), distribution_->to_local(own_rows).arrays));
  });
}

std::int64_t Matrix::first_row() const { return distribution_ ? distribution_->columns.first() : 0; }
std::int64_t Matrix::rows() const { return core_->size().rows; }
std::int64_t Matrix::cols() const { return distribution_ ? distribution_->columns.total() : core_->size().cols; }
std::int64_t Matrix::size() const { return core_->size().positions; }
std::int64_t Matrix::entries() const { return core_->size().entries; }

void Matrix::set(Indices positions, Values values) { update(positions, values, false); }
void Matrix::add(Indices positions, Values values) { update(positions, values, true); }
void Matrix::set_from(Values whole, Indices positions) { update_from(whole, positions, false); }
void Matrix::add_from(Values whole, Indices positions) { update_from(whole, positions, true); }
void Matrix::set(std::span<const Range> ranges, Values values) { update(ranges, values, false); }
void Matrix::add(std::span<const Range> ranges, Values values) { update(ranges, values, true); }
void Matrix::set(Runs runs, Values values) { update(runs, values, false); }
void Matrix::add(Runs runs, Values values) { update(runs, values, true); }
void Matrix::set(Indices rows, Indices cols, Values values) { update(Coordinates{rows, cols}, values, false); }
void Matrix::add(Indices rows, Indices cols, Values values) { update(Coordinates{rows, cols}, values, true); }
void Matrix::set(const Blocks& blocks, Values values) { update(blocks, values, false); }
void Matrix::add(const Blocks& blocks, Values values) { update(blocks, values, true); }

void Matrix::assign(Values whole) {
  change([&] { core_->assign(whole); });
}
void Matrix::assign(const SparseArrays& arrays) {
  change([&] { distribution_ ? core_->assign(distribution_->to_local(arrays).arrays) : core_->assign(arrays); });
}
void Matrix::touch(Indices rows) {
  change([&] { core_->touch(Localised(distribution_.get(), rows, {}).coordinates().rows); });
}
void Matrix::checkpoint() {
  change([&] { core_->checkpoint(); });
}
void Matrix::restore() {
  change([&] { core_->restore(); });
}

DeviceView Matrix::device_view() {
  const Call call(*device_.context());
  return core_->device_view();
}

std::vector<int> Matrix::locate(Indices rows, Indices cols) const {
  const Call call(*device_.context());
  return core_->locate(Localised(distribution_.get(), rows, cols).coordinates());
}

std::vector<double> Matrix::get(Indices positions) const {
  const Call call(*device_.context());
  return core_->get(positions);
}

std::vector<double> Matrix::get(Indices rows, Indices cols) const {
  const Call call(*device_.context());
  return core_->get(Localised(distribution_.get(), rows, cols, true).coordinates());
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
  HostCsr local = core_->to_csr();
  if (distribution_) distribution_->to_global(local);
  return local;
}

void Matrix::multiply(Values x, Output y) const {
  const Call call(*device_.context());
  if (!distribution_) return core_->multiply(x, y);
  distribution_->peers->together([&] {
    const detail::Buffer<double> wide = distribution_->widen(x);
    core_->multiply(std::span(wide.data(), wide.size()), y);
  });
}

std::vector<Norms> Matrix::residual_norms(Values b, Values x, int unknowns_per_node) const {
  const Call call(*device_.context());
  if (!distribution_) return core_->residual_norms(b, x, unknowns_per_node);
  detail::Peers& peers = *distribution_->peers;
  std::vector<Norms> all;
  peers.together([&] {
    const detail::Buffer<double> wide = peers.total(x.size()) > 0 ? distribution_->widen(x) : detail::Buffer<double>();
    for (const Norms& own : core_->residual_norms(b, std::span(wide.data(), wide.size()), unknowns_per_node)) {
      Norms& sum = all.emplace_back();
      for (const Norms& each : peers.gather(own))
        sum = {sum.l1 + each.l1, std::hypot(sum.l2, each.l2), std::max(sum.max, each.max)};
    }
  });
  return all;
}

std::vector<double> Matrix::operator*(Values x) const {
  std::vector<double> y(rows());
  multiply(x, y);
  return y;
}

}  // namespace roost
