#include "bindings.hpp"

void roost::python::bind_logic(nb::module_& /*module*/) {}
