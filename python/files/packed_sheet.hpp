#pragma once

#include <string>
#include <string_view>

#include "roughcut/table/sheet.hpp"

namespace roughcut::python {

/// A sheet as bytes, to pass between the module and `roughcut-files`. It is no file format: only
/// the same build can unpack it.
std::string packed(const Sheet& sheet);

/// Throws InputError if the bytes end too soon.
Sheet unpacked(std::string_view bytes);

}  // namespace roughcut::python
