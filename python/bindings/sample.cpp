#include "bindings.hpp"

void roost::python::bind_sample(nb::module_& /*module*/) {}
