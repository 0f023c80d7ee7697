#include "bindings.hpp"

void roost::python::bind_circle(nb::module_& /*module*/) {}
