#include "roughcut/privacy/mistakes/mistakes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/missed_target.hpp"
#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

// The first target value that the column shares with one of the target's columns.
std::optional<std::string> shared_code(const Subject& subject, const Column& known) {
  const Target& target = subject.target;
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const Column& column = subject.column(target.columns[place]);
    if (auto code = shared_target_code(column, target.codes[place], known, subject.table.weights))
      return code;
  }
  return std::nullopt;
}

std::string shared_codes_text(const Subject& subject,
                              const std::vector<std::pair<std::string, std::string>>& shared) {
  std::vector<std::string> names;
  std::vector<std::string> targets;
  for (const auto& [name, code] : shared) {
    names.push_back(name);
    if (subject.target.whole_column) continue;
    // The user's own values are named if they fit, since they may be several, or a node.
    std::set<std::string> values;
    for (const auto& part : subject.target.conclusions[0].parts) values.insert(part.value);
    if (!values.contains(code)) values = {code};
    for (const std::string& value : values)
      targets.push_back("--target " + shell_word(fmt::format("{}={}", name, value)));
  }
  return fmt::format(
      "the target value {0} also occurs in {1}, where it is the same kind of code and would give "
      "the target away; {2}leave that out with --ignore {3}, or, if the value means something else "
      "there, say --unrelated {3}",
      in_quotes(shared[0].second), fmt::join(names, " and "),
      targets.empty() ? "" : fmt::format("add {}, or ", fmt::join(targets, " ")),
      shell_word(fmt::to_string(fmt::join(names, ","))));
}

std::string repeated_person_text(const std::string& name, const std::string& why) {
  return fmt::format(
      "column {0} looks like a person's identifier that repeats ({1}), and several rows of one "
      "person are not several people; name it with --person {2}, or, if it is no person's, leave "
      "it out with --ignore {2} or give it a taxonomy with --taxonomy {2}=FILE",
      in_quotes(name), why, shell_word(name));
}

// The user may mean it, so this is no stop.
void notice_unprotected_codes(const Subject& subject, Job& job) {
  const Target& target = subject.target;
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const Column& column = subject.column(target.columns[place]);
    for (const auto& [name, value] : target.conclusions[0].parts) {
      const std::optional<Code> code = column.find(value);
      if (!code || target.codes[place][*code]) continue;
      job.notice(
          fmt::format("{0} is a target in column {1} but not in {2}, which is released as it "
                      "is; add --target {3} if it should be",
                      in_quotes(value), in_quotes(name), in_quotes(column.name),
                      shell_word(column.name + "=" + value)));
    }
  }
}

void notice_kept_codes(const Subject& subject, const std::vector<bool>& unrelated, Job& job) {
  for (const std::size_t index : subject.kept) {
    const Column& column = subject.column(index);
    if (const auto code = unrelated[index] ? std::nullopt : shared_code(subject, column)) {
      job.notice(fmt::format(
          "the target value {} also occurs in column {}, which --keep releases with no bound on it",
          in_quotes(*code), in_quotes(column.name)));
    }
  }
}

}  // namespace

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \n\"'`$&|;<>()*?!#\\") == std::string::npos) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

void refuse_person_spelled_twice(const Subject& subject) {
  const Column& column = subject.column(*subject.person);
  const std::vector<Lookalike> found = values_spelled_twice(column);
  if (found.empty()) return;
  throw InputError(fmt::format(
      "{}: {} and {} in column {} look like one person, who would count as two; spell them in one "
      "way or, if they are two, say --unrelated {}",
      subject.source(), in_quotes(found[0].target), in_quotes(column.label(found[0].value)),
      in_quotes(column.name), shell_word(column.name)));
}

void refuse_repeated_person(const Subject& subject, std::size_t index) {
  const std::optional<std::string> why = why_repeated_person(subject.table, index, subject.persons);
  if (!why) return;
  throw InputError(subject.source() + ": " +
                   repeated_person_text(subject.column(index).name, *why));
}

void refuse_mistakes(const Subject& subject, const AuditOptions& options, Job& job,
                     bool whole_rows) {
  if (subject.baskets) return refuse_missed_target(subject, {!options.unrelated.empty()}, job);
  std::vector<bool> unrelated(subject.table.columns.size());
  for (const std::string& name : options.unrelated) {
    unrelated[subject.table.column_index(name, "--unrelated")] = true;
  }
  const std::vector<std::size_t>& known = subject.known;
  std::vector<std::optional<std::string>> codes(known.size());
  std::vector<std::optional<std::string>> reasons(known.size());
  for_each_column(known.size(), subject.table.rows, job, [&](std::size_t place) {
    const std::size_t index = known[place];
    if (!unrelated[index]) codes[place] = shared_code(subject, subject.column(index));
    if (whole_rows && !subject.taxonomies[index]) {
      reasons[place] = why_repeated_person(subject.table, index, subject.persons);
    }
  });

  // Both kinds are told at once, so that mending them takes one more run.
  std::vector<std::pair<std::string, std::string>> shared;
  std::vector<std::string> faults;
  for (std::size_t place = 0; place < known.size(); ++place) {
    const std::string& name = subject.column(known[place]).name;
    if (codes[place]) shared.emplace_back(name, *codes[place]);
    if (reasons[place] && faults.empty())
      faults.push_back(repeated_person_text(name, *reasons[place]));
  }
  if (!shared.empty()) faults.push_back(shared_codes_text(subject, shared));
  if (!faults.empty()) {
    throw InputError(fmt::format("{}: {}", subject.source(), fmt::join(faults, ". Also, ")));
  }
  refuse_missed_target(subject, unrelated, job);
  if (whole_rows && subject.person && !unrelated[*subject.person]) {
    refuse_person_spelled_twice(subject);
  }
  notice_unprotected_codes(subject, job);
  notice_kept_codes(subject, unrelated, job);
}

}  // namespace roughcut
