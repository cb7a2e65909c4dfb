#include <gmock/gmock.h>

#include <numeric>

#include "distributed/parts.hpp"
#include "privacy/cases.hpp"
#include "roughcut/distributed/privacy/group_audit.hpp"
#include "roughcut/distributed/privacy/hider.hpp"
#include "roughcut/job/errors.hpp"

namespace roughcut::distributed {
namespace {

struct Cluster {
  Cluster(const Dataset& data, const AuditOptions& options)
      : hierarchies(data.hierarchies), options(options) {
    const std::string& person = options.policy.person;
    parts = parts_of(data.sheet, 3, options.table, person);
    census = merged_census(parts, {{}, /*by_target=*/false, person});
    if (person.empty()) return;
    auto people = regrouped(parts, [&](const Rows& part) { return dealt_by(part, person, 3); });
    parts.clear();
    for (auto& [key, rows] : people) parts.push_back(std::move(rows));
  }

  Auditor auditor() { return {census, hierarchies, options, job}; }

  GroupAudit by_groups() {
    Auditor executor = auditor();
    std::vector<GroupFindings> findings;
    for (const auto& [key, counts] :
         regrouped(parts, [&](const Rows& part) { return group_counts(executor, part, 2); })) {
      findings.push_back(judge_groups(executor, counts));
    }
    Links links;
    if (needs_links(executor, findings)) {
      for (const Rows& part : parts) links = merged_links(links, links_in(executor, part));
      links = counted_links(links, summed(parts, [&](const Rows& part) {
                              return count_links(executor, links, part);
                            }));
    }
    return audit_by_groups(auditor(), findings, links, /*for_report=*/false, job);
  }

  void refuse_mistakes() {
    auditor().refuse_counted_mistakes(job);
    Auditor executor = auditor();
    for (const auto& [key, rows] :
         regrouped(parts, [&](const Rows& part) { return executor.rows_that_repeat(part); })) {
      executor.refuse_repeated_person(key, rows);
    }
  }

  Job job{{.threads = 1}};
  Hierarchies hierarchies;
  AuditOptions options;
  Parts parts;
  Rows census;
};

std::vector<Count> figures_in(const AuditResult& audit) {
  const Tally people = audit.all_people.value_or(Tally{});
  std::vector<Count> figures{audit.all_rows.count, audit.all_rows.covered, people.count,
                             people.covered};
  for (const GroupFigures& groups : {audit.groups, audit.people_groups.value_or(GroupFigures{})}) {
    for (const auto& [size, tally, fails, count] : groups.shapes) {
      figures.insert(figures.end(), {size, tally.count, tally.covered, fails ? 1 : 0, count});
    }
    figures.insert(figures.end(), {groups.rows_below_k, groups.rows_over_bound});
  }
  return figures;
}

TEST(AuditInParts, GivesOneMachinesVerdictOrNone) {
  std::map<std::string, int> verdicts;
  for (unsigned seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Case example(seed, Case::Shape::table);
    Cluster cluster(example.data, example.options.audit);
    const AuditResult expected = audit(example.data, example.options.audit, cluster.job);

    const AuditResult collected =
        cluster.auditor().audit(distinct(joined(cluster.parts)), cluster.job);
    ASSERT_EQ(collected.safe, expected.safe);
    ASSERT_EQ(figures_in(collected), figures_in(expected));
    ASSERT_EQ(collected.leaks.size(), expected.leaks.size());

    const auto [grouped, decided] = cluster.by_groups();
    ASSERT_EQ(figures_in(grouped), figures_in(expected));
    ASSERT_EQ(grouped.safe, decided && expected.safe);
    ASSERT_TRUE(decided || !expected.groups_decide);
    ASSERT_FALSE(decided && !grouped.safe && grouped.leaks.empty());
    ++verdicts[!decided ? "open" : grouped.safe ? "safe" : "not safe"];
  }
  EXPECT_EQ(verdicts.size(), 3);
}

TEST(HideInParts, ReleasesEveryRowSafelyAndCountsWhatItHid) {
  int split = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Case example(seed, Case::Shape::plain_table);
    example.options.effort = 0;
    Cluster cluster(example.data, example.options.audit);
    Hider driver(cluster.census, cluster.hierarchies, example.options, cluster.job);
    Hider executor(cluster.census, cluster.hierarchies, example.options, cluster.job);
    const auto grow = [&] {
      return driver.split(5, [&](const SplitTree& tree) {
        return summed(cluster.parts, [&](const Rows& part) { return executor.count(tree, part); });
      });
    };
    try {
      hide(example.data, example.options, cluster.job);
    } catch (const UnsafeError& error) {
      EXPECT_THAT(grow, testing::ThrowsMessage<UnsafeError>(testing::StrEq(error.what())));
      continue;
    }
    const SplitTree tree = grow();
    split += tree.nodes.size() > 1 ? 1 : 0;

    Parts released;
    std::vector<ShareLoss> losses;
    for (const auto& [key, share] :
         regrouped(cluster.parts, [&](const Rows& part) { return executor.deal(tree, part); })) {
      std::tie(released.emplace_back(), losses.emplace_back()) =
          executor.release(tree, share, cluster.job);
    }
    Parts buckets;
    for (const auto& [key, rows] :
         regrouped(released, [&](const Rows& share) { return executor.deal_released(share, 2); })) {
      buckets.push_back(executor.arranged(rows, /*with_person=*/true));
    }
    const Rows all = joined(buckets);
    Auditor afresh = driver.auditor_of_release(
        census_of(all, {.person = example.options.audit.policy.person}), cluster.job);
    const HideResult result =
        driver.result(std::accumulate(losses.begin() + 1, losses.end(), losses[0], added),
                      cluster.by_groups().result, afresh.audit(distinct(all), cluster.job));
    ASSERT_TRUE(result.after.safe);
    ASSERT_EQ(result.after.all_rows.count, result.before.all_rows.count);
    for (const ColumnOutcome& column : result.columns) {
      const SheetColumn& cells = all.sheet.columns[all.sheet.column_index(column.name, "")];
      Count hidden = 0;
      for (Row row = 0; row < all.size(); ++row) {
        hidden += cells.text(cells.codes[row]) == "*" ? all.weight(row) : 0;
      }
      ASSERT_EQ(column.hidden_cells, hidden);
    }
  }
  EXPECT_GT(split, 50);
}

// Too many rows to be checked whole. `code` is a person's: it fixes two unrelated columns.
Dataset visits(bool code_fixes_columns) {
  std::mt19937 random(5);
  std::vector<std::vector<std::string>> rows;
  for (int row = 0; row < 101'000; ++row) {
    const auto code = random() % 30'000;
    const auto who = code_fixes_columns ? code : random();
    rows.push_back({std::to_string(code), std::to_string(who % 7), std::to_string(who % 11),
                    row % 9 == 0 ? "yes" : "no"});
  }
  return {make_sheet({"code", "born", "town", "ill"}, rows)};
}

TEST(AuditInParts, FindsARepeatedPersonInASample) {
  const AuditOptions options{.policy = {{"ill=yes"}, Fraction{1, 2}}};
  EXPECT_THAT([&] { Cluster(visits(true), options).refuse_mistakes(); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("--person code")));
  EXPECT_NO_THROW(Cluster(visits(false), options).refuse_mistakes());
}

TEST(ReadPart, GivesEachPersonOneSpellingAndRefusesNone) {
  const Rows part = read_part(make_sheet({"who"}, {{"Ann"}, {" ann"}, {"7"}, {"7.0"}}), {}, "who");
  EXPECT_THAT(part.sheet.columns[0].codes, testing::ElementsAre(0, 0, 1, 1));
  EXPECT_THROW(read_part(make_sheet({"who"}, {{"?"}}), {}, "who"), InputError);
}

}  // namespace
}  // namespace roughcut::distributed
