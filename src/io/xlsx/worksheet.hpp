#pragma once

#include <functional>
#include <string>
#include <vector>

#include "roughcut/files/header_row.hpp"
#include "roughcut/io/sheet_files.hpp"
#include "roughcut/io/xlsx/cells.hpp"

/// One worksheet's rows, as a table or as baskets.
namespace roughcut::xlsx {

struct WorksheetRow : SampleRow {
  std::vector<std::size_t> strings;  ///< The columns whose cells are stored as text.
};

using VisitRow = std::function<bool(const WorksheetRow&)>;

/// Calls `visit` with each row that is not blank, until it returns false.
void read_rows(Archive& archive, const std::string& part, const Cells& cells,
               const std::string& source, const VisitRow& visit);

/// Does that from the first row, each time that it is called.
using RowSource = std::function<void(const VisitRow&)>;

Sheet read_table_rows(const RowSource& rows, const std::string& source, const FileOptions& options,
                      Job& job);
Sheet read_basket_rows(const RowSource& rows, const std::string& source, const FileOptions& options,
                       Job& job);

}  // namespace roughcut::xlsx
