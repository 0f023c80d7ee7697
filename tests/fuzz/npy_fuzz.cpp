#include "fuzz/fuzz_input.hpp"
#include "io/npy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return roost::test::fuzz(roost::io::read_npy, {bytes, size});
}
