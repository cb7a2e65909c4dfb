#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/files/pieces.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Writes the rows of any text format. Each dictionary entry is spelled once, with whatever
/// surrounds it in a row, so that writing a row only copies bytes.
class RowWriter {
 public:
  /// `spell(column, entry, out)` appends an entry as it stands in that column.
  using Spell = std::function<void(std::size_t, Code, std::string&)>;

  RowWriter(const Sheet& sheet, Job& job, const Spell& spell);

  /// What surrounds each line: a row, or a basket's items.
  struct Frame {
    std::string start;
    std::string separator;  ///< Between cells. Between items it skips those spelled as nothing.
    std::string end;
    std::string if_empty;  ///< Added where every cell was spelled as nothing.
  };
  void write(const Frame& frame, const ByteSink& sink) const;

 private:
  void append_rows(const Frame& frame, Row first, Row end, std::string& out) const;
  void append_basket(const Frame& frame, Row first, Row end, std::string& out) const;

  const Sheet& sheet_;
  Job& job_;
  std::vector<Strings> spelled_;
};

}  // namespace roughcut
