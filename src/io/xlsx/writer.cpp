#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "roughcut/io/xlsx/cells.hpp"
#include "roughcut/io/xlsx/workbook.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/baskets.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"
#include "roughcut/table/typed_cells.hpp"

namespace roughcut {
namespace {

using xlsx::most_columns;
using xlsx::most_rows;

constexpr std::size_t most_characters = 32'767;

constexpr std::string_view declaration =
    R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";
constexpr std::string_view schemas = "http://schemas.openxmlformats.org";

[[noreturn]] void refuse(std::size_t most, std::string_view what) {
  throw InputError(
      fmt::format("a workbook holds at most {} {}; name the output .csv or .parquet", most, what));
}

void append_string_cell(std::string& xml, std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  if (std::cmp_greater(std::ranges::count_if(text, starts_character), most_characters))
    refuse(most_characters, "characters in a cell");
  const bool loses_spaces = trimmed(text) != text || text.find_first_of("\t\n") != text.npos ||
                            text.find("  ") != text.npos;
  xml += R"(<c t="inlineStr"><is>)";
  xml += loses_spaces ? R"(<t xml:space="preserve">)" : "<t>";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const std::string_view rest = text.substr(at);
    if (byte == '&' || byte == '<' || byte == '>') {
      xml += byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : "&gt;";
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') ||
               (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_')) {
      xml += fmt::format("_x{:04X}_", byte);
    } else if (rest.starts_with("\ufffe") || rest.starts_with("\uffff")) {
      xml += rest.starts_with("\ufffe") ? "_xFFFE_" : "_xFFFF_";
      at += 2;
    } else {
      xml += text[at];
    }
  }
  xml += "</t></is></c>";
}

void append_cell(std::string& xml, const std::string& text, CellType type, double value) {
  constexpr double largest_shown_whole = 1e15;  // Spreadsheets show 15 digits.
  constexpr double first_true_serial = 61;
  const double serial = value / seconds_per_day + serial_of_1970;
  const bool is_date = type == CellType::day || type == CellType::moment;
  if (text.empty() || (type != CellType::text && std::isnan(value))) {
    xml += "<c/>";
  } else if (type == CellType::boolean) {
    xml += fmt::format(R"(<c t="b"><v>{}</v></c>)", value);
  } else if (is_date && serial >= first_true_serial && value == std::floor(value)) {
    xml += fmt::format(R"(<c s="{}"><v>{}</v></c>)", type == CellType::day ? 1 : 2, serial);
  } else if (!is_date && type != CellType::text && std::abs(value) < largest_shown_whole) {
    xml += fmt::format("<c><v>{}</v></c>", format_number(value));
  } else {
    append_string_cell(xml, text);
  }
}

void check_fits(const Sheet& sheet) {
  std::size_t rows = sheet.rows() + 1;
  std::size_t columns = sheet.columns.size();
  if (sheet.basket_lines) {
    const std::vector<Row> starts = basket_starts(sheet);
    rows = starts.size() - 1;
    for (std::size_t basket = 0; basket < rows; ++basket)
      columns = std::max<std::size_t>(columns, starts[basket + 1] - starts[basket]);
  }
  if (rows > most_rows) refuse(most_rows, "rows");
  if (columns > most_columns) refuse(most_columns, "columns");
}

std::string worksheet(const Sheet& sheet, Job& job) {
  std::string xml = fmt::format(
      R"({}<worksheet xmlns="{}/spreadsheetml/2006/main"><sheetFormatPr defaultColWidth="19" )"
      R"(defaultRowHeight="15"/><sheetData>)",
      declaration, schemas);
  if (!sheet.basket_lines) {
    xml += "<row>";
    for (const SheetColumn& column : sheet.columns) append_string_cell(xml, column.name);
    xml += "</row>";
  }

  const std::vector<TypedCells> typed = typed_cells(sheet, job);
  const auto spell = [&](std::size_t index, Code code, std::string& out) {
    const auto& [type, values] = typed[index];
    append_cell(out, sheet.columns[index].text(code), type, values.empty() ? 0 : values[code]);
  };
  // A row of empty cells would be skipped as blank, so it gets a `?`, which is missing too.
  std::string blank = "<row>";
  for (std::size_t cell = 0; cell < (sheet.basket_lines ? 1 : sheet.columns.size()); ++cell)
    blank += "<c/>";
  blank += "</row>";
  const auto take = [&](std::string_view piece) {
    if (xml.size() + piece.size() > xml.capacity()) job.require_memory(xml.size());
    for (std::size_t at = 0; (at = xlsx::find_markup(piece, blank)) != piece.npos;) {
      append_string_cell(xml.append(piece.substr(0, at)).append("<row>"), "?");
      xml += "</row>";
      piece.remove_prefix(at + blank.size());
    }
    xml += piece;
  };
  write_rows(sheet, {.start = "<row>", .end = "</row>"}, spell, take, job);
  xml += "</sheetData></worksheet>";
  return xml;
}

std::string relations(const std::vector<std::pair<std::string_view, std::string_view>>& targets) {
  std::string xml = fmt::format(R"({}<Relationships xmlns="{}/package/2006/relationships">)",
                                declaration, schemas);
  for (const auto& [type, target] : targets) {
    xml += fmt::format(
        R"(<Relationship Id="{1}" Type="{0}/officeDocument/2006/relationships/{1}" Target="{2}"/>)",
        schemas, type, target);
  }
  return xml + "</Relationships>";
}

constexpr std::string_view content_types =
    R"({0}<Types xmlns="{1}/package/2006/content-types">)"
    R"(<Default Extension="rels" ContentType="{2}-package.relationships+xml"/>)"
    R"(<Default Extension="xml" ContentType="application/xml"/>)"
    R"(<Override PartName="/xl/workbook.xml" ContentType="{2}-{3}.sheet.main+xml"/>)"
    R"(<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{2}-{3}.worksheet+xml"/>)"
    R"(<Override PartName="/xl/styles.xml" ContentType="{2}-{3}.styles+xml"/></Types>)";

constexpr std::string_view workbook =
    R"({0}<workbook xmlns="{1}/spreadsheetml/2006/main" )"
    R"(xmlns:r="{1}/officeDocument/2006/relationships">)"
    R"(<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>)";

// Style 1 is for days, and style 2 for days with a time.
constexpr std::string_view styles =
    R"({0}<styleSheet xmlns="{1}/spreadsheetml/2006/main"><numFmts count="2">)"
    R"(<numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>)"
    R"(<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>)"
    R"(<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>)"
    R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
    R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
    R"(<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>)"
    R"(<cellXfs count="3"><xf xfId="0"/><xf xfId="0" numFmtId="164" applyNumberFormat="1"/>)"
    R"(<xf xfId="0" numFmtId="165" applyNumberFormat="1"/></cellXfs>)"
    R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)"
    R"(</styleSheet>)";

}  // namespace

void write_workbook(const Sheet& sheet, const ByteSink& sink, Job& job) {
  check_fits(sheet);
  std::vector<std::pair<std::string, std::string>> parts{
      {"[Content_Types].xml",
       fmt::format(content_types, declaration, schemas, "application/vnd.openxmlformats",
                   "officedocument.spreadsheetml")},
      {"_rels/.rels", relations({{"officeDocument", "xl/workbook.xml"}})},
      {"xl/workbook.xml", fmt::format(workbook, declaration, schemas)},
      {"xl/_rels/workbook.xml.rels",
       relations({{"worksheet", "worksheets/sheet1.xml"}, {"styles", "styles.xml"}})},
      {"xl/styles.xml", fmt::format(styles, declaration, schemas)}};
  parts.emplace_back("xl/worksheets/sheet1.xml", worksheet(sheet, job));
  sink(xlsx::make_archive(parts, job));
}

}  // namespace roughcut
