#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <utility>
#include <vector>

#include "roughcut/job/options.hpp"

namespace roughcut::python {

namespace nb = nanobind;

/// Options as the command line would give them: a name and one value each, in order.
using Settings = std::vector<std::pair<std::string, std::string>>;

template <typename Struct>
Struct filled(const Settings& settings) {
  Struct fields;
  Options options;
  fields.declare(options);
  for (const auto& [name, value] : settings) options.set(name, value);
  return fields;
}

/// Enters the options' names, help, defaults and arities in the module's `declared`.
void publish(nb::module_& module, const char* name, const Options& options);

template <typename Struct>
void publish(nb::module_& module, const char* name) {
  Struct fields;
  Options options;
  fields.declare(options);
  publish(module, name, options);
}

}  // namespace roughcut::python
