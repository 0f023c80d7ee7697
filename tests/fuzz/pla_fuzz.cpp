#include "fuzz/fuzz_input.hpp"
#include "roost/pla.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  roost::LogicFunction function(0);
  try {
    function = roost::io::read_pla(roost::test::as_file({bytes, size}));
  } catch (const roost::InputError&) {
    return 0;
  }
  for (const roost::Cubes* cubes : {&function.on, &function.off, &function.dont_care}) {
    roost::Cubes again(function.inputs(), function.outputs());
    for (std::size_t k = 0; k < cubes->size(); ++k) again.add(cubes->input_text(k), cubes->output_text(k));
    if (again != *cubes) std::abort();
  }
  return 0;
}
