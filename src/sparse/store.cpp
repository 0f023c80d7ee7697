// MatrixCore on one back end, and the operations that only read.
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// from[index[k]], and zero where the index is -1.
std::vector<double> gather(Context& context, const double* from, const Buffer<int>& indices) {
  const int* index = indices.data();
  return tabulate<double>(context, static_cast<int>(indices.size()),
                          [=] ROOST_KERNEL(int k) { return index[k] < 0 ? 0 : from[index[k]]; })
      .to_host();
}

std::vector<int> positions_of(Store& store, const Buffer<int>& entries) {
  const StructureView view = store.structure.view();
  const int* entry = entries.data();
  return tabulate<int>(store.context, static_cast<int>(entries.size()),
                       [=] ROOST_KERNEL(int k) { return view.position_of(entry[k]); })
      .to_host();
}

void multiply_rows(Context& context, CsrView A, Values x, Output y) {
  require_length("x", x.size(), A.cols, "columns");
  require_length("y", y.size(), A.rows, "rows");
  const ResidentValues resident(context, x);
  const Buffer<double> product(context, A.rows);
  multiply(context, A, resident.reader(), product.data());
  deliver(context, product.data(), A.rows, y);
}

Store make_store(Context& context, const SparseArrays& arrays) {
  Structure structure = make_structure(context, arrays);
  ChangeLog log(context, structure.matrix.rows);
  ItemSet stale_entries = stale_entries_for(context, structure);
  return {context, std::move(structure), std::move(log), std::move(stale_entries)};
}

class StoredMatrix final : public MatrixCore {
 public:
  StoredMatrix(const std::shared_ptr<Context>& context, const SparseArrays& arrays)
      : context_(context), store_(make_store(*context, arrays)) {}

  Store& store() { return store_; }
  [[nodiscard]] MatrixSize size() const override { return {csr().rows, csr().cols, positions(), csr().entries}; }
  UpdateTotals& totals() override { return store_.totals; }

  void update(const Selection& selection, Values values, Operation operation) override {
    ROOST_BACKEND::update(store_, selection, values, operation);
  }
  void assign(Values whole) override { assign_whole(store_, whole); }
  void assign(const SparseArrays& arrays) override { assign_matrix(store_, arrays); }
  void touch(Indices rows) override { ROOST_BACKEND::touch(store_, rows); }
  void restore() override { ROOST_BACKEND::restore(store_); }
  void checkpoint() override {
    store_.undo.is_active() ? store_.undo.clear(*context_) : store_.undo.cover(*context_, positions());
  }
  DeviceView device_view() override {
    if (store_.draft.empty()) store_.draft = copy_of(*context_, given(), positions());
    return {store_.draft.data(), positions()};
  }

  std::vector<int> locate(Coordinates coordinates) override {
    return positions_of(store_, find_entries(store_, coordinates, true));
  }
  std::vector<double> get(Indices wanted) override {
    return gather(*context_, given(), checked_positions(store_, wanted));
  }
  std::vector<double> get(Coordinates coordinates) override {
    return gather(*context_, csr().value, find_entries(store_, coordinates, false));
  }
  void values(Output whole) override {
    require_length("whole", whole.size(), positions(), "positions in the matrix");
    deliver(*context_, given(), positions(), whole);
  }
  HostCsr to_csr() override { return download(*context_, csr()); }
  void multiply(Values x, Output y) override { multiply_rows(*context_, csr(), x, y); }
  std::vector<Norms> residual_norms(Values b, Values x, int unknowns) override {
    return ROOST_BACKEND::residual_norms(*context_, csr(), b, x, unknowns);
  }

 private:
  [[nodiscard]] CsrView csr() const { return store_.structure.matrix.view(); }
  [[nodiscard]] int positions() const { return store_.structure.positions; }
  [[nodiscard]] const double* given() const { return store_.structure.view().given; }

  std::shared_ptr<Context> context_;
  Store store_;
};

}  // namespace

Store& store_of(MatrixCore& core) { return static_cast<StoredMatrix&>(core).store(); }

std::shared_ptr<MatrixCore> make_matrix(const std::shared_ptr<Context>& context, const SparseArrays& arrays) {
  return std::make_shared<StoredMatrix>(context, arrays);
}

}  // namespace roost::detail::ROOST_BACKEND
