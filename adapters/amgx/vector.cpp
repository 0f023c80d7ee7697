#include <algorithm>
#include <random>

#include "objects.hpp"

using namespace roost;
using namespace roost::amgx;

Values AMGX_vector::values() const { return items<Values, const void>(memory.get(), size(), place.single_vectors); }
Output AMGX_vector::output() const { return items<Output>(memory.get(), size(), place.single_vectors); }

void AMGX_vector::resize(int new_nodes, int new_block) {
  const std::int64_t new_size = std::int64_t{new_nodes} * new_block;
  if (new_nodes < 0 || new_block < 1 || new_size > max_matrix_size) {
    throw InputError(fmt::format("a vector cannot have {} blocks of {}", new_nodes, new_block));
  }
  if (new_size != size())
    memory = allocate(place.device, new_size * (place.single_vectors ? sizeof(float) : sizeof(double)));
  nodes = new_nodes;
  block = new_block;
}

void AMGX_vector::clear() const {
  if (size() > 0) amgx::clear(place.device, memory.get(), values().bytes());
}

void AMGX_vector::assign(const std::vector<double>& from, int new_block) {
  resize(static_cast<int>(from.size() / new_block), new_block);
  in_precision(from, place.single_vectors, [&](Values typed) { copy(memory.get(), typed.data(), typed.bytes()); });
}

std::vector<double> AMGX_vector::to_host() const {
  if (!place.single_vectors) return amgx::to_host(static_cast<const double*>(memory.get()), size());
  const std::vector<float> narrow = amgx::to_host(static_cast<const float*>(memory.get()), size());
  return {narrow.begin(), narrow.end()};
}

AMGX_RC AMGX_vector_create(AMGX_vector_handle* vector, AMGX_resources_handle resources, AMGX_Mode mode) {
  return create(vector, [&] { return AMGX_vector{required(resources, "the resources").place(mode)}; });
}

AMGX_RC AMGX_vector_destroy(AMGX_vector_handle vector) { return destroy(vector); }

AMGX_RC AMGX_vector_upload(AMGX_vector_handle vector, int n, int block, const void* values) {
  return guarded([&] {
    if (n > 0 && values == nullptr) throw InputError("the vector's values are NULL");
    required(vector, "the vector").resize(n, block);
    copy(vector->memory.get(), values, vector->values().bytes());
  });
}

AMGX_RC AMGX_vector_set_zero(AMGX_vector_handle vector, int n, int block) {
  return guarded([&] {
    required(vector, "the vector").resize(n, block);
    vector->clear();
  });
}

AMGX_RC AMGX_vector_set_random(AMGX_vector_handle vector, int n) {
  return guarded([&] {
    const int block = required(vector, "the vector").block;
    vector->resize(n, block);
    std::vector<double> values(vector->size());
    std::ranges::generate(values,
                          [random = std::mt19937(n)]() mutable { return std::generate_canonical<double, 32>(random); });
    vector->assign(values, block);
  });
}

AMGX_RC AMGX_vector_download(AMGX_vector_handle vector, void* values) {
  return guarded([&] {
    const Values own = required(vector, "the vector").values();
    copy(items<Output>(values, own.size(), vector->place.single_vectors).data(), own.data(), own.bytes());
  });
}

AMGX_RC AMGX_vector_get_size(AMGX_vector_handle vector, int* n, int* block) {
  return guarded([&] {
    required(n, "n") = required(vector, "the vector").nodes;
    required(block, "block") = vector->block;
  });
}

AMGX_RC AMGX_vector_bind(AMGX_vector_handle vector, AMGX_matrix_handle matrix) {
  return guarded([&] { required(matrix, "the matrix").check_place(required(vector, "the vector")); });
}
