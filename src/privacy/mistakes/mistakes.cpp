#include "roughcut/privacy/mistakes/mistakes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/identifiers.hpp"
#include "roughcut/privacy/mistakes/missed_target.hpp"
#include "roughcut/privacy/mistakes/stray_secrets.hpp"
#include "roughcut/privacy/non_answers.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

std::vector<const Target*> secrets_of(const Subject& subject) {
  std::vector<const Target*> targets;
  targets.reserve(subject.secrets.size());
  for (const SecretTarget& secret : subject.secrets) targets.push_back(&secret.target);
  return targets;
}

/// The columns that the user vouches for.
class Trusted {
 public:
  Trusted(const Subject& subject, const AuditOptions& options) {
    Strings names = subject.table.names();
    for (const std::string& name : subject.table.ignored) names.push_back(name);
    for (const std::string& name : options.policy.unrelated) {
      unrelated_.emplace_back(
          subject.baskets ? subject.baskets->items.name
                          : names[find_column(name, names, subject.source(), "--unrelated")]);
    }
    for (const std::string& entry : options.table.roles) {
      const std::size_t sign = entry.rfind('=');
      const std::string role = folded(entry.substr(sign + 1));
      const auto found = find_name(entry.substr(0, sign), names);
      if (found && role != "person" && role != "identifier")
        describing_.emplace_back(names[*found]);
    }
  }

  [[nodiscard]] bool is_unrelated(const std::string& name) const {
    return std::ranges::count(unrelated_, name) > 0;
  }
  [[nodiscard]] bool names_nobody(const std::string& name) const {
    return is_unrelated(name) || std::ranges::count(describing_, name) > 0;
  }
  [[nodiscard]] const std::vector<std::string>& describing() const { return describing_; }

 private:
  std::vector<std::string> unrelated_;
  std::vector<std::string> describing_;  // By --role.
};

ReleasedColumns released_columns_of(const Subject& subject, const Trusted& trusted) {
  ReleasedColumns released{.source = subject.source(),
                           .weights = subject.table.weights,
                           .are_items = subject.baskets.has_value()};
  for (std::size_t index = 0; index < subject.taxonomies.size(); ++index) {
    const Column& column = subject.source_column(index);
    released.columns.push_back({&column, index == subject.person ||
                                             index == subject.sampling_weight ||
                                             trusted.is_unrelated(column.name)});
  }
  for (const std::size_t index : subject.known) released.columns[index].known = true;
  return released;
}

std::optional<std::string> first_repeated_person(const Subject& subject, const Sheet& source,
                                                 const AuditOptions& options,
                                                 const Trusted& trusted) {
  for (const std::size_t index : subject.known) {
    const Column& column = subject.column(index);
    const bool may_name_people =
        column.role == ColumnRole::person || column.role == ColumnRole::identifier;
    if (!may_name_people || subject.taxonomies[index] || trusted.is_unrelated(column.name))
      continue;
    if (auto fault = repeated_person(subject.table, index, subject.persons)) return fault;
  }
  return repeated_person_left_out(source, ignored_suspects(subject, source, options),
                                  subject.table.source_rows, options.table.cells, subject.persons);
}

// A first record that was taken for the header would be released as it is.
void refuse_record_as_header(const Table& table, const Trusted& trusted) {
  std::size_t categories = 0;
  std::vector<std::string> recurring;
  for (const Column& column : table.columns) {
    const bool holds_numerals = !column.present_numbers().empty();
    // No record has a word over a column of numbers.
    if (holds_numerals && column.name.find_first_of("0123456789") == std::string::npos &&
        !is_non_answer(column.name))
      return;
    const Code recorded = column.present_values();
    if (recorded < 2 || 2 * Count{recorded} > table.total_weight) continue;
    ++categories;
    if (column.find(column.name) && !trusted.is_unrelated(column.name))
      recurring.push_back(column.name);
  }
  if (recurring.size() < 2 || 2 * recurring.size() < categories) return;
  throw InputError(fmt::format(
      "{}: the names {} and {} are also values in their own columns, so the header looks like a "
      "record, which would be released as it is; add column names, or give --no-header. If they "
      "are names, say --unrelated {}",
      table.source, in_quotes(recurring[0]), in_quotes(recurring[1]),
      shell_word(fmt::to_string(fmt::join(recurring, ",")))));
}

}  // namespace

void refuse_person_spelled_twice(const Subject& subject) {
  refuse_person_spelled_twice(subject.column(*subject.person), subject.source());
}

void refuse_repeated_person(const Subject& subject, std::size_t index,
                            const AuditOptions& options) {
  if (Trusted(subject, options).names_nobody(subject.column(index).name)) return;
  if (const auto fault = repeated_person(subject.table, index, subject.persons))
    throw InputError(subject.source() + ": " + *fault);
}

std::vector<std::string> describing_columns(const Subject& subject, const AuditOptions& options) {
  return Trusted(subject, options).describing();
}

std::vector<std::size_t> ignored_suspects(const Subject& subject, const Sheet& source,
                                          const AuditOptions& options) {
  const Trusted trusted(subject, options);
  std::vector<std::size_t> indexes;
  for (std::size_t index = 0; index < source.columns.size(); ++index) {
    const std::string& name = source.columns[index].name;
    if (std::ranges::count(subject.table.ignored, name) > 0 && !trusted.names_nobody(name))
      indexes.push_back(index);
  }
  return indexes;
}

void refuse_mistakes(const Subject& subject, const Sheet* source, const AuditOptions& options,
                     Job& job) {
  const Trusted trusted(subject, options);
  if (source == nullptr || !source->header_is_stated)
    refuse_record_as_header(subject.table, trusted);
  ReleasedColumns released = released_columns_of(subject, trusted);
  released.whole_rows = source != nullptr;
  const std::vector<const Target*> secrets = secrets_of(subject);
  for (const Target* secret : secrets) refuse_missed_target(*secret, released, subject.taxonomies);

  // All are told at once, so that mending them takes one more run.
  std::vector<std::string> faults = stray_secrets(secrets, released, job);
  if (source != nullptr && !subject.baskets) {
    if (auto fault = first_repeated_person(subject, *source, options, trusted))
      faults.insert(faults.begin(), *std::move(fault));
  }
  for (const std::size_t index : subject.kept) {
    const Column& column = subject.column(index);
    if (auto fault = trusted.names_nobody(column.name) ? std::nullopt : kept_identifier(column))
      faults.push_back(*std::move(fault));
  }
  if (!faults.empty())
    throw InputError(fmt::format("{}: {}", subject.source(), fmt::join(faults, ". Also, ")));
  if (source != nullptr && subject.person &&
      !trusted.is_unrelated(subject.column(*subject.person).name)) {
    refuse_person_spelled_twice(subject);
  }
}

}  // namespace roughcut
