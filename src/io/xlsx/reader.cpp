#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "roughcut/io/xlsx/workbook.hpp"
#include "roughcut/io/xlsx/worksheet.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace xlsx {
namespace {

// The parts that one part refers to.
struct Relations {
  std::map<std::string, std::string> by_id;
  std::map<std::string, std::string> by_type;  // By the type's last word: `styles`.

  Relations(Archive& archive, const std::filesystem::path& part) {
    const std::filesystem::path folder = part.parent_path();
    const auto list = archive.document((folder / "_rels" / part.filename()).string() + ".rels");
    for (const pugi::xml_node relation : list.document_element()) {
      const std::string target =
          (folder / relation.attribute("Target").value()).lexically_normal().relative_path();
      const std::string type = relation.attribute("Type").value();
      by_type[type.substr(type.rfind('/') + 1)] = target;
      if (type.ends_with("/worksheet")) by_id[relation.attribute("Id").value()] = target;
    }
  }
};

struct Worksheets {
  Strings names;
  std::vector<std::string> parts;
  std::vector<bool> hidden;
};

Worksheets list_worksheets(pugi::xml_node workbook, const Relations& relations) {
  Worksheets sheets;
  for (const pugi::xml_node sheet : child(workbook, "sheets")) {
    const auto id = sheet.find_attribute([](auto each) { return is_named(each.name(), "id"); });
    const auto part = relations.by_id.find(id.value());
    if (part == relations.by_id.end()) continue;
    sheets.names.push_back(sheet.attribute("name").value());
    sheets.parts.push_back(part->second);
    sheets.hidden.push_back(std::string_view(sheet.attribute("state").as_string("visible")) !=
                            "visible");
  }
  return sheets;
}

std::size_t named_worksheet(const Worksheets& sheets, std::string_view wanted,
                            const std::string& source) {
  if (const auto index = find_name(wanted, sheets.names)) return *index;
  std::size_t number = 0;
  const bool is_number = std::from_chars(wanted.begin(), wanted.end(), number).ptr == wanted.end();
  if (is_number && number >= 1 && number <= sheets.parts.size()) return number - 1;
  throw InputError(fmt::format("{} has no sheet {}, which --sheet names; {}", source,
                               in_quotes(wanted), suggestion(wanted, sheets.names)));
}

// The first visible sheet that has two rows of two cells, and so is no mere cover or note.
std::size_t first_table(const Worksheets& sheets,
                        const std::function<RowSource(std::size_t)>& rows_of) {
  for (std::size_t index = 0; index < sheets.parts.size(); ++index) {
    if (sheets.hidden[index]) continue;
    int wide_rows = 0;
    rows_of(index)([&](const WorksheetRow& row) {
      if (std::ssize(row.cells) - std::ranges::count(row.cells, std::string()) > 1) ++wide_rows;
      return wide_rows < 2;
    });
    if (wide_rows == 2) return index;
  }
  return (std::ranges::find(sheets.hidden, false) - sheets.hidden.begin()) % sheets.parts.size();
}

}  // namespace
}  // namespace xlsx

Sheet parse_workbook(std::string_view bytes, const std::string& source, const FileOptions& options,
                     Job& job) {
  using namespace xlsx;
  Archive archive(bytes, source, job);
  const std::string main_part = Relations(archive, "").by_type["officeDocument"];
  const pugi::xml_document document = archive.document(main_part);
  const pugi::xml_node workbook = document.document_element();
  Relations relations(archive, main_part);
  const Worksheets sheets = list_worksheets(workbook, relations);
  if (sheets.parts.empty()) archive.refuse("it has no worksheet");
  const Cells cells(archive, relations.by_type["sharedStrings"], relations.by_type["styles"],
                    child(workbook, "workbookPr").attribute("date1904").as_bool());

  const auto name_of = [&](std::size_t index) {
    return sheets.parts.size() == 1 ? source : source + ", sheet " + in_quotes(sheets.names[index]);
  };
  const auto rows_of = [&](std::size_t index) -> RowSource {
    return [&, index](const auto& visit) {
      read_rows(archive, sheets.parts[index], cells, name_of(index), visit);
    };
  };
  std::size_t chosen = 0;
  if (!options.sheet.empty()) {
    chosen = named_worksheet(sheets, options.sheet, source);
  } else if (sheets.parts.size() > 1) {
    chosen = first_table(sheets, rows_of);
    job.notice(fmt::format("reading {}; --sheet chooses another", name_of(chosen)));
  }
  return options.baskets ? read_basket_rows(rows_of(chosen), name_of(chosen), options, job)
                         : read_table_rows(rows_of(chosen), name_of(chosen), options, job);
}

}  // namespace roughcut
