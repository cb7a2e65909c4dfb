#include <nanobind/stl/vector.h>

#include <cstdint>
#include <vector>

#include "bindings.hpp"
#include "roughcut/table/dictionary.hpp"

namespace roughcut::python {
namespace {

namespace nb = nanobind;

/// A NumPy array of one dimension.
class Vector {
 public:
  Vector(nb::handle array, int access, Py_ssize_t item_size) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_STRIDES | access) != 0)
      throw nb::python_error();
    if (view_.ndim == 1 && view_.itemsize == item_size) return;
    PyBuffer_Release(&view_);
    throw nb::type_error("the array has another shape or type");
  }
  ~Vector() { PyBuffer_Release(&view_); }
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;

  [[nodiscard]] Py_ssize_t size() const { return view_.shape[0]; }
  char* operator[](Py_ssize_t index) const {
    return static_cast<char*>(view_.buf) + index * view_.strides[0];
  }

 private:
  Py_buffer view_{};
};

/// Numbers the objects by their addresses, into `codes`, and returns the first row of each. Returns
/// nothing if so many are distinct that this would save no work.
std::vector<Py_ssize_t> number_objects(nb::handle object_array, nb::handle code_array) {
  constexpr std::size_t most_distinct = 8192;
  const Vector objects(object_array, PyBUF_SIMPLE, sizeof(PyObject*));
  const Vector codes(code_array, PyBUF_WRITABLE, sizeof(std::uint16_t));
  const nb::gil_scoped_release others_may_run;
  Dictionary addresses;
  std::vector<Py_ssize_t> first_rows;
  for (Py_ssize_t row = 0; row < std::min(objects.size(), codes.size()); ++row) {
    const Code code = addresses.code_of({objects[row], sizeof(PyObject*)});
    if (code == most_distinct) return {};
    if (code == first_rows.size()) first_rows.push_back(row);
    *reinterpret_cast<std::uint16_t*>(codes[row]) = static_cast<std::uint16_t>(code);
  }
  return first_rows;
}

}  // namespace

void bind_objects(nb::module_& module) {
  module.def("number_objects", number_objects);
}

}  // namespace roughcut::python
