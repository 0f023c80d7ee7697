#include "share.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "print.hpp"

namespace roost::cli {

namespace {

// MPI has no way to ask this without starting it.
std::optional<Ranks> launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    const char* count = std::getenv(name);
    if (count != nullptr && std::string_view(count) != "1") return Ranks::load_mpi(nullptr);
  }
  return {};
}

}  // namespace

Share::Share(const CommonArgs& common)
    : ranks_(launched_ranks()), device_(ranks_ && common.device == "auto" ? ranks_->device() : open_device(common)) {
  if (!is_first()) print_nothing();
}

std::string Share::place() const {
  return ranks_ ? fmt::format("{} ranks on {}", ranks_->size(), device_.name()) : device_.name();
}

Matrix Share::take(std::span<const int> row_start, std::span<const int> column, std::span<const double> value) {
  all_rows_ = row_start.size() - 1;
  first_ = ranks_ ? all_rows_ * ranks_->rank() / ranks_->size() : 0;
  rows_ = (ranks_ ? all_rows_ * (ranks_->rank() + 1) / ranks_->size() : all_rows_) - first_;
  positions_ = {row_start[first_], row_start[first_ + rows_] - row_start[first_]};
  std::vector<int> start(rows_ + 1);
  std::ranges::transform(row_start.subspan(first_, rows_ + 1), start.begin(),
                         [&](int p) { return p - row_start[first_]; });
  const SparseArrays arrays = csr(std::ssize(start) - 1, start, column.subspan(positions_.first, positions_.length),
                                  value.subspan(positions_.first, positions_.length));
  return ranks_ ? Matrix(arrays, *ranks_, device_) : Matrix(arrays, device_);
}

std::vector<double> Share::own(std::span<const double> whole) const {
  std::vector<double> part;
  for (std::size_t top = 0; top < whole.size(); top += all_rows_) {
    std::ranges::copy(whole.subspan(top + first_, rows_), std::back_inserter(part));
  }
  return part;
}

void Share::gather(std::span<const double> own, std::span<double> whole) const {
  for (std::size_t k = 0; ranks_ && k * all_rows_ < whole.size(); ++k) {
    std::ranges::copy(ranks_->gather(own.subspan(k * rows_, rows_)), whole.subspan(k * all_rows_).begin());
  }
}

}  // namespace roost::cli
