#include "bindings.hpp"

void roost::python::bind_compare(nb::module_& /*module*/) {}
