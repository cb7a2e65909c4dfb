#pragma once

#include <cstring>
#include <tuple>

#include "call.hpp"
#include "roughcut/distributed/rows.hpp"

/// What the bindings of roughcut.spark share.
namespace roughcut::python {

/// Binds a struct that only travels: Python can pickle it, field by field, and nothing else.
template <typename Struct, typename... Fields>
nb::class_<Struct> bind_cargo(nb::module_& module, const char* name, Fields Struct::*... fields) {
  return nb::class_<Struct>(module, name)
      .def("__getstate__", [=](const Struct& self) { return std::tuple(self.*fields...); })
      .def("__setstate__", [=](Struct& self, std::tuple<Fields...> state) {
        new (&self) Struct();
        std::tie(self.*fields...) = std::move(state);
      });
}

/// The inverse of `bytes_of`.
template <typename Value>
std::vector<Value> values_in(const nb::bytes& bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

}  // namespace roughcut::python
