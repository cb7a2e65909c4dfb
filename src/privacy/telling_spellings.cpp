#include "roughcut/privacy/telling_spellings.hpp"

#include <fmt/format.h>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/groups.hpp"
#include "roughcut/table/classes.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

struct Spellings {
  std::vector<std::vector<Code>> of_rows;  ///< For each column that may have several of a value.
  std::optional<std::string> column;       ///< One that has.
};

Spellings spellings_in(const Sheet& sheet, const Subject& subject) {
  const Table& table = subject.table;
  Spellings found;
  for (const std::size_t index : subject.known) {
    const Column& read = subject.source_column(index);
    const SheetColumn& written = sheet.columns[sheet.column_index(read.name, "the policy")];
    if (written.stored_as != Kind::text || written.dictionary_size() <= read.values) continue;
    Dictionary spellings;
    std::vector<Code> of_entry(written.dictionary_size());
    for (Code entry = 0; entry < of_entry.size(); ++entry) {
      of_entry[entry] = spellings.code_of(trimmed(written.texts[entry]));
    }
    // For each row, 0 if it is spelled as its value's first row is.
    std::vector<std::optional<Code>> first_spelling(read.values);
    std::vector<Code>& codes = found.of_rows.emplace_back(table.rows);
    for (Row row = 0; row < table.rows; ++row) {
      const Code own =
          of_entry[written.codes[table.source_rows.empty() ? row : table.source_rows[row]]];
      std::optional<Code>& first = first_spelling[read.codes[row]];
      if (!first) first = own;
      if (own == *first || subject.is_secret(index, read.codes[row]) ||
          (subject.masked.contains(index) && read.codes[row] == subject.masked.at(index).mask())) {
        continue;
      }
      codes[row] = own + 1;
      found.column = read.name;
    }
  }
  return found;
}

}  // namespace

std::optional<std::string> column_with_telling_spellings(const Sheet& sheet,
                                                         const Subject& subject) {
  const auto [spelled, name] = spellings_in(sheet, subject);
  if (!name) return std::nullopt;
  std::vector<std::span<const Code>> keys = subject.known_codes();
  keys.insert(keys.end(), spelled.begin(), spelled.end());
  const Classes groups = classes_of(keys, subject.table.rows);
  const bool is_safe =
      suspects_among(subject.marked_rows(), groups.of_row, groups.size(), subject.requirements)
          .empty();
  return is_safe ? std::nullopt : name;
}

std::optional<std::string> column_with_two_spellings(const Sheet& sheet, const Subject& subject) {
  return spellings_in(sheet, subject).column;
}

void refuse_spellings_in(const std::optional<std::string>& column, const Subject& subject) {
  if (!column) return;
  throw InputError(fmt::format(
      "{}: column {} shows one value in two spellings, such as 1 and 1.0, which can tell rows "
      "apart; spell it in one way, as `roughcut hide` does",
      subject.source(), in_quotes(*column)));
}

}  // namespace roughcut
