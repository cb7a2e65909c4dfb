#include "roughcut/privacy/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/privacy/breaches/worst.hpp"
#include "roughcut/privacy/group_figures.hpp"
#include "roughcut/rules/wording.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_rows_named = 5;

bool matches(const Subject& subject, Row row, const ItemMeaning& condition) {
  const std::optional<Taxonomy>& taxonomy = subject.taxonomies[condition.column];
  const auto holds = [&](Code value) {
    return taxonomy ? taxonomy->at_or_under(value, condition.node) : value == condition.node;
  };
  if (!subject.baskets) return holds(subject.table.columns[condition.column].codes[row]);
  return std::ranges::any_of((*subject.baskets)[row],
                             [&](Code item) { return !subject.is_secret(0, item) && holds(item); });
}

std::vector<Count> first_rows(const Subject& subject, const Vocabulary& vocabulary,
                              const Breach& breach) {
  const MarkedRows marked = subject.marked_rows();
  const Mark mark = breach.exposure.mark;
  const auto is_exposed = [&](Row row) {
    if (breach.link) {
      return marked.persons[row] == breach.link->person &&
             std::ranges::binary_search(marked.marks(row), mark);
    }
    const std::span<const Mark> marks =
        subject.person ? subject.marks_of_person[marked.persons[row]] : marked.marks(row);
    return (mark == everyone || std::ranges::binary_search(marks, mark)) &&
           std::ranges::all_of(breach.items, [&](Item item) {
             return matches(subject, row, vocabulary.conditions[item]);
           });
  };
  const std::vector<Row>& source_rows = subject.table.source_rows;
  std::vector<Count> rows;
  for (Row row = 0; row < marked.size() && rows.size() < most_rows_named; ++row) {
    if (is_exposed(row)) rows.push_back(Count{source_rows.empty() ? row : source_rows[row]} + 1);
  }
  return rows;
}

std::vector<std::vector<Item>> linked_items(const Population& population, const Breach& breach) {
  std::vector<std::vector<Item>> items;
  for (const Code group : breach.link ? breach.link->groups : std::vector<Code>()) {
    const std::span<const Item> own = population.rows[population.groups.first_rows[group]];
    items.emplace_back(own.begin(), own.end());
  }
  return items;
}

// Sets the figures, and says whether the groups prove safety.
bool count_groups(AuditResult& result, const Subject& subject, const GroupCounts& overall,
                  const MarkedRows& rows, const Classes& groups) {
  const Requirements& requirements = subject.requirements;
  GroupShapes shapes;
  bool suspect = false;
  for_each_group(rows, groups.of_row, groups.size(), requirements,
                 [&](Code, const GroupFacts& facts) {
                   add_shapes(shapes, facts, requirements, subject.secrets.size());
                   suspect |= facts.is_suspect(requirements);
                 });
  const std::vector<LinkedGroups> links =
      unsafe_links(rows, groups.of_row, groups.size(), requirements);
  set_figures(result, shapes, overall, links, requirements);
  return !suspect && links.empty();
}

// That a cell with a secret gives a secret away is true, but tells a steward least.
void put_masks_last(std::vector<Breach>& breaches, const Subject& subject,
                    const Vocabulary& vocabulary) {
  const auto kind_of = [&](const Breach& breach) {
    const Mark mark = breach.exposure.mark;
    return std::pair(breach.cause, mark == everyone ? 0 : subject.requirements.bounds[mark].secret);
  };
  const auto is_mask = [&](Item item) {
    const ItemMeaning& meaning = vocabulary.conditions[item];
    const auto masked = subject.masked.find(meaning.column);
    return masked != subject.masked.end() && meaning.node == masked->second.mask() &&
           masked->second.is_secret(meaning.node);
  };
  for (auto first = breaches.begin(); first != breaches.end();) {
    const auto end = std::find_if(first, breaches.end(), [&](const Breach& breach) {
      return kind_of(breach) != kind_of(*first);
    });
    std::stable_partition(first, end, [&](const Breach& breach) {
      return std::ranges::none_of(breach.items, is_mask);
    });
    first = end;
  }
}

// Also settles the verdict, which the groups alone did not.
void list_leaks(AuditResult& result, const Subject& subject, const GroupCounts& overall, Count top,
                Thoroughness thoroughness, std::optional<ItemizedSubject>& itemized, Job& job) {
  if (!itemized) itemized = itemize(subject, job);
  WorstBreaches worst = worst_breaches(itemized->population, subject.requirements,
                                       static_cast<std::size_t>(top), thoroughness, job);
  result.safe = worst.safe;
  result.more_leaks = worst.more;
  put_masks_last(worst.listed, subject, itemized->vocabulary);
  for (const Breach& breach : worst.listed) {
    job.check_all_but_time();
    result.leaks.push_back(leak_of(subject, itemized->vocabulary, overall, breach,
                                   linked_items(itemized->population, breach)));
    result.leaks.back().first_rows = first_rows(subject, itemized->vocabulary, breach);
  }
}

// A survey's weight follows from what is known of a person, so it splits a group as a known column
// does.
void add_telling_weights(AuditResult& result, const Subject& subject, std::size_t groups) {
  if (!subject.sampling_weight) return;
  const Column& weights = subject.column(*subject.sampling_weight);
  std::vector<std::span<const Code>> keys = subject.known_codes();
  keys.emplace_back(weights.codes);
  const Classes split = classes_of(keys, subject.table.rows);
  if (split.size() == groups ||
      suspects_among(subject.marked_rows(), split.of_row, split.size(), subject.requirements)
          .empty())
    return;
  result.safe = false;
  result.leaks.push_back(
      {.cause = Leak::Cause::finest,
       .conditions = weights.name,
       .spoken_conditions = fmt::format(
           "the sampling weight {} tells a group's rows apart; hide releases each group's mean",
           weights.name)});
}

}  // namespace

std::vector<Setting> settings_of(const Policy& policy, const AuditOptions& options) {
  std::vector<Setting> settings;
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) settings.push_back({name, value});
  };
  const auto add_list = [&](const char* name, const std::vector<std::string>& values) {
    add(name, fmt::to_string(fmt::join(values, ",")));
  };
  for (const std::string& target : policy.target) add("target", target);
  if (policy.max_confidence) add("max-confidence", policy.max_confidence->text());
  for (const Secret& secret : policy.secrets) add("secret", secret_text(secret));
  if (policy.blank_target == BlankTarget::no) add("blank-target", "no");
  add("k", std::to_string(policy.k));
  add("min-support", policy.min_support.text());
  if (policy.max_length) add("max-length", std::to_string(*policy.max_length));
  add("person", policy.person);
  add_list("known", policy.known);
  add_list("finest", policy.finest);
  add_list("keep", policy.keep);
  add_list("ignore", options.table.ignore);
  add_list("unrelated", policy.unrelated);
  add("weight", options.sampling_weight.empty() ? options.table.weight : options.sampling_weight);
  if (policy.weight_is != WeightIs::unstated) {
    add("weight-is", policy.weight_is == WeightIs::count ? "count" : "sampling");
  }
  add_list("nominal", options.table.nominal);
  add_list("missing", options.table.cells.missing);
  add_list("baskets-by", options.baskets.by);
  return settings;
}

Leak leak_of(const Subject& subject, const Vocabulary& vocabulary, const GroupCounts& overall,
             const Breach& breach, std::span<const std::vector<Item>> groups) {
  const auto conditions = [&](Wording wording) {
    if (groups.empty()) return conditions_text(vocabulary, breach.items, wording);
    std::vector<std::string> rows;
    for (const std::vector<Item>& items : groups) {
      rows.push_back('(' + conditions_text(vocabulary, items, wording) + ')');
    }
    return fmt::to_string(fmt::join(rows, " + "));
  };
  Leak leak{.cause = breach.cause,
            .conditions = conditions(Wording::compact),
            .spoken_conditions = conditions(Wording::spoken),
            .rows = breach.exposure.rows,
            .people = breach.exposure.people};
  if (breach.cause == Leak::Cause::k) return leak;
  const Mark mark = breach.exposure.mark;
  const Target::Conclusion& conclusion = subject.marking.conclusions()[mark];
  leak.conclusion = conclusion_text(conclusion, Wording::compact);
  leak.spoken_conclusion = spoken(conclusion);
  leak.secret = subject.requirements.bounds[mark].secret;
  leak.among_recorded = subject.requirements.bounds[mark].among != everyone;
  leak.conclusion_rows = overall.rows.of(mark);
  return leak;
}

AuditResult described(const Subject& subject, const AuditOptions& options) {
  AuditResult result;
  result.source = subject.source();
  result.baskets = subject.baskets.has_value();
  result.policy = subject.policy;
  result.min_count = subject.requirements.min_count;
  result.settings = settings_of(subject.policy, options);
  result.groups_decide = subject.groups_decide();
  for (const SecretTarget& secret : subject.secrets) {
    result.secrets.push_back({secret.text(), secret.max_confidence});
  }
  for (const MarkBound& bound : subject.requirements.bounds) {
    result.secrets[bound.secret].among_recorded |= bound.among != everyone;
  }
  for (const Mark mark : subject.marking.similar_marks()) {
    result.secrets[subject.requirements.bounds[mark].secret].similar.push_back(
        subject.marking.conclusions()[mark].parts[0].value);
  }
  for (const std::size_t index : subject.known) {
    result.known_columns.push_back(subject.column(index).name);
  }
  return result;
}

void add_finer_columns(AuditResult& result, const Subject& subject) {
  for (Leak& leak : finer_columns(subject)) {
    result.safe = false;
    result.leaks.push_back(std::move(leak));
  }
}

AuditResult audit_subject(const Subject& subject, const AuditOptions& options,
                          std::optional<Thoroughness> thoroughness,
                          std::optional<ItemizedSubject>& itemized, Job& job) {
  job.begin("auditing", "set --max-length, raise --min-support, or --ignore columns");
  AuditResult result = described(subject, options);
  const GroupCounts overall = subject.overall();
  std::size_t groups = 0;
  if (subject.baskets) {
    if (!itemized) itemized = itemize(subject, job);
    const Population& population = itemized->population;
    groups = population.groups.size();
    result.safe =
        count_groups(result, subject, overall, population.marked_rows(), population.groups);
  } else {
    const Classes classes = classes_of(subject.known_codes(), subject.table.rows);
    groups = classes.size();
    result.safe = count_groups(result, subject, overall, subject.marked_rows(), classes);
  }
  result.more_leaks = !result.safe;
  if (!result.safe && thoroughness)
    list_leaks(result, subject, overall, options.top, *thoroughness, itemized, job);
  add_finer_columns(result, subject);
  add_telling_weights(result, subject, groups);
  return result;
}

std::string leak_text(const Leak& leak, bool baskets) {
  if (leak.cause == Leak::Cause::finest) return leak.spoken_conditions;
  const std::string who =
      leak.spoken_conditions.empty() ? "knowing nothing" : leak.spoken_conditions;
  const std::string_view row = baskets ? "basket" : "row";
  if (leak.cause == Leak::Cause::k) {
    const Count size = leak.people.value_or(leak.rows).covered;
    const std::string unit = leak.people ? (size == 1 ? "person" : "people")
                                         : fmt::format("{}{}", row, size == 1 ? "" : "s");
    return fmt::format("{} singles out {} {}", who, size, unit);
  }
  if (leak.cause == Leak::Cause::linked) {
    return fmt::format("having the rows {} implies {} in {} of {} people", who,
                       leak.spoken_conclusion, leak.people->count, leak.people->covered);
  }
  const std::string people =
      leak.people ? fmt::format(" and {} of {} people", leak.people->count, leak.people->covered)
                  : "";
  return fmt::format("{} implies {} in {} of {} {}{}s{}", who, leak.spoken_conclusion,
                     leak.rows.count, leak.rows.covered, leak.among_recorded ? "recorded " : "",
                     row, people);
}

}  // namespace roughcut
