#include "roughcut/privacy/mistakes/mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

void refuse_shared_codes(const Subject& subject, const Column& known) {
  const Target& target = subject.target;
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const Column& column = subject.column(target.columns[place]);
    const std::optional<std::string> code = shared_target_code(column, target.codes[place], known);
    if (!code) continue;
    const std::string add_target =
        target.whole_column ? "" : fmt::format("add --target {}={}, or ", known.name, *code);
    throw InputError(fmt::format(
        "{0}: the target value {1} also occurs in column {2}, which holds the same kind of codes "
        "as {3} and would give it away; {4}leave the column out with --ignore {5}, or, if it means "
        "something else there, say --unrelated {5}",
        subject.source(), in_quotes(*code), in_quotes(known.name), in_quotes(column.name),
        add_target, known.name));
  }
}

void refuse_repeated_person(const Subject& subject, std::size_t index) {
  const std::optional<std::string> why = why_repeated_person(subject.table, index, subject.persons);
  if (!why) return;
  throw InputError(fmt::format(
      "{0}: column {1} looks like a person's identifier that repeats ({2}), and several rows of "
      "one person are not several people; name it with --person {3}, or, if it is no person's, "
      "leave it out with --ignore {3} or give it a taxonomy with --taxonomy {3}=FILE",
      subject.source(), in_quotes(subject.column(index).name), *why, subject.column(index).name));
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = ' ';
  for (const unsigned char byte : name) {
    const auto is_letter = [](unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; };
    if (is_letter(byte)) {
      if (!is_letter(last) || (std::isupper(byte) != 0 && std::islower(last) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(byte));
    }
    last = byte;
  }
  return words;
}

void refuse_mistakes(const Subject& subject, const AuditOptions& options, Job& job) {
  if (subject.baskets) return;
  std::vector<bool> unrelated(subject.table.columns.size());
  for (const std::string& name : options.unrelated) {
    unrelated[subject.table.column_index(name, "--unrelated")] = true;
  }
  for_each_column(subject.known.size(), subject.table.rows, job, [&](std::size_t place) {
    const std::size_t index = subject.known[place];
    if (!unrelated[index]) refuse_shared_codes(subject, subject.column(index));
    if (!subject.taxonomies[index]) refuse_repeated_person(subject, index);
  });
}

}  // namespace roughcut
