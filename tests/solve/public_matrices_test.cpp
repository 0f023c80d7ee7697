// Every real matrix of the public test data, with default options.
#include "roost/io.hpp"
#include "solve/systems.hpp"
#include "support/files.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using PublicMatrices = OnDevice;
ROOST_ON_EACH_DEVICE(PublicMatrices);

TEST_P(PublicMatrices, AreSolvedWhenBIsInTheRange) {
  ROOST_NEED_SHARED_DATA();
  for (const auto& row : shared_index("matrices")) {
    if (row.at("field") != "real") continue;
    SCOPED_TRACE(row.at("file"));
    const Matrix matrix = io::to_matrix(io::read_matrix(shared_data() / "matrices" / row.at("file")), device());
    const Sparse A = to_sparse(matrix.to_csr());
    Solver solver(matrix);
    solve_and_check(solver, A, times(A, random_vector(A.rows())));
  }
}

}  // namespace
}  // namespace roost::test
