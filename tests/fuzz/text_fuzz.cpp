#include "fuzz/fuzz_input.hpp"
#include "io/text_vectors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return roost::test::fuzz(roost::io::read_text_table, {bytes, size});
}
