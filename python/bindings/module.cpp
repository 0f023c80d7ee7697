#include "bindings.hpp"

namespace roost::python {

namespace {

void raise_as(const char* type, const Error& error) {
  PyErr_SetString(nb::module_::import_("roost._errors").attr(type).ptr(), error.what());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const MemoryError& error) {
    raise_as("OutOfMemoryError", error);
  } catch (const DeviceError& error) {
    raise_as("DeviceError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

}  // namespace

}  // namespace roost::python

NB_MODULE(_core, module) {
  using namespace roost::python;
  module.doc() = "Roost's C++ API on flat DLPack arrays. The roost package is its public face.";
  module.attr("version") = ROOST_VERSION;
  nb::register_exception_translator(translate);
  import_numpy();
  bind_device(module);
  bind_matrix(module);
  bind_solver(module);
  bind_sample(module);
  bind_circle(module);
  bind_compare(module);
  bind_logic(module);
}
