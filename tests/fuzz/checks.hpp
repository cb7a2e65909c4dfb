#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "reference/sheet_cells.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/job/job.hpp"
#include "roughcut/table/baskets.hpp"

/// Each harness gives bytes to some parsers. They may refuse them; any other exception, a crash or
/// a broken `require` is a fault.
namespace roughcut::fuzz {

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it should hold that ") + claim);
}

inline Job& job() {
  static Job one_thread({.threads = 1, .max_memory = Count{1} << 30});
  return one_thread;
}

template <typename Read>
auto unless_refused(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

inline void read_values(const Sheet& sheet) {
  for (const SheetColumn& column : sheet.columns)
    require(column.codes.size() == sheet.rows(), "the columns are equally long");
  if (sheet.basket_lines) {
    unless_refused([&] { return read_baskets(sheet, {}, {}, job()); });
  } else {
    unless_refused([&] { return read_table(sheet, {}, job()); });
  }
}

template <typename Write>
std::string written(Write write) {
  std::string bytes;
  write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace roughcut::fuzz
