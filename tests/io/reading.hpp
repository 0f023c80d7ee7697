// What the tests of the readers share.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "roost/io.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace roost::test {

using Doubles = std::vector<double>;

inline std::string market(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

/// Row by row. A complex matrix gives its real form.
inline Doubles dense(const Matrix& matrix) {
  const HostCsr sparse = matrix.to_csr();
  Doubles values(sparse.rows * sparse.cols);
  for (int i = 0; i < sparse.rows; ++i) {
    for (int k = sparse.row_start[i]; k < sparse.row_start[i + 1]; ++k) {
      values[i * sparse.cols + sparse.column[k]] = sparse.value[k];
    }
  }
  return values;
}

class Reading : public testing::Test {
 protected:
  io::MatrixData matrix(const std::string& bytes) { return io::read_matrix(scratch.write("A.mtx", bytes)); }
  Doubles table(const std::string& bytes) { return dense(io::to_matrix(matrix(bytes), Device::cpu())); }
  io::Vectors vectors(const std::string& bytes, int rows) {
    return io::read_vectors(scratch.write("b.dat", bytes), rows);
  }

  testing::AssertionResult bad_matrix(const std::string& bytes, std::initializer_list<std::string_view> parts) {
    return refuses([&] { return matrix(bytes); }, parts);
  }
  testing::AssertionResult bad_vectors(const std::string& bytes, int rows,
                                       std::initializer_list<std::string_view> parts) {
    return refuses([&] { return vectors(bytes, rows); }, parts);
  }

  Scratch scratch;
};

}  // namespace roost::test
