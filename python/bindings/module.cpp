#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>

#include "roughcut/job/version.hpp"

NB_MODULE(_core, module) {
  module.def("version", &roughcut::version);
}
