#include "fuzz/fuzz_input.hpp"
#include "io/matrix_market.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return roost::test::fuzz(roost::io::read_matrix_market, {bytes, size});
}
