#include "roughcut/privacy/audit.hpp"

#include <gmock/gmock.h>

#include "cases.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/verdict.hpp"

namespace roughcut {
namespace {

using reference::PolicyChecker;
using Rows = std::vector<std::vector<std::string>>;

PolicyChecker::Breach breach_of(const Leak& leak) {
  // With no `=`, `npos + 1` is 0: a basket's item is its own label.
  const auto label = [](const std::string& text) { return text.substr(text.find('=') + 1); };
  PolicyChecker::Breach breach{{}, label(leak.conclusion)};
  for (std::size_t start = 0; start < leak.conditions.size();) {
    const std::size_t end = std::min(leak.conditions.find(" & ", start), leak.conditions.size());
    breach.first.insert(label(leak.conditions.substr(start, end - start)));
    start = end + 3;
  }
  return breach;
}

bool is_real(const Leak& leak, PolicyChecker& checker) {
  return leak.cause == Leak::Cause::linked ? !checker.links_safe()
                                           : checker.breaks(breach_of(leak));
}

void expect_literal_audits(Case::Shape shape, unsigned cases) {
  std::map<bool, int> verdicts;
  for (unsigned seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    const Case one(seed, shape);
    Job job;
    const AuditResult result = audit(one.data, one.options.audit, job);
    PolicyChecker checker(one.records, one.parents, one.thresholds);
    ASSERT_EQ(result.safe, checker.safe());
    ASSERT_EQ(result.safe, result.leaks.empty());
    ++verdicts[result.safe];

    std::set<PolicyChecker::Breach> listed;
    for (const Leak& leak : result.leaks) {
      listed.insert(breach_of(leak));
      ASSERT_TRUE(is_real(leak, checker)) << leak.conditions;
    }
    if (!result.all_people) {
      ASSERT_FALSE(result.more_leaks);
      ASSERT_EQ(listed, checker.minimal_breaches());
    }
  }
  EXPECT_GT(verdicts[true], 5);
  EXPECT_GT(verdicts[false], 5);
}

TEST(Audit, ListsTheMinimalBreachesOfRandomTables) {
  expect_literal_audits(Case::Shape::table, 200);
}

TEST(Audit, ListsTheMinimalBreachesOfRandomBaskets) {
  expect_literal_audits(Case::Shape::baskets, 100);
}

// A wide table affords only the shortest patterns, and is settled by the steps that follow them.
TEST(Audit, GivesTheSameVerdictWithNoWorkForListing) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Case one(seed, seed % 3 == 0 ? Case::Shape::baskets : Case::Shape::table);
    Job job;
    const Subject subject = read_subject(one.data, one.options.audit, job);
    std::optional<ItemizedSubject> itemized;
    const AuditResult result =
        audit_subject(subject, one.options.audit, Thoroughness{.work = 0}, itemized, job);
    PolicyChecker checker(one.records, one.parents, one.thresholds);
    ASSERT_EQ(result.safe, checker.safe());
    ASSERT_EQ(result.safe, result.leaks.empty());
    for (const Leak& leak : result.leaks) ASSERT_TRUE(is_real(leak, checker));
  }
}

AuditOptions hiv_at(Fraction bound, Count k) {
  return {.policy = {.target = {"hiv=yes"}, .max_confidence = bound, .k = k}};
}

// Each ward has one positive of two people. Ann is in both, so the wing has two of three.
TEST(Audit, FindsAUnionThatLeaksInPeopleWhereGroupsDoNotDecide) {
  Rows rows{{"east", "bob", "yes"}, {"east", "ann", "no"}, {"west", "cy", "yes"},
            {"west", "ann", "no"},  {"lab", "dee", "no"},  {"lab", "eve", "no"}};
  Dataset data{make_sheet({"ward", "who", "hiv"}, rows)};
  AuditOptions options = hiv_at({1, 2}, 2);
  options.policy.person = "who";
  Job job;
  EXPECT_TRUE(audit(data, options, job).safe);

  data.hierarchies.named["ward"].lines = {
      {1, {"east", "wing"}}, {2, {"west", "wing"}}, {3, {"lab"}}};
  EXPECT_TRUE(audit(data, options, job).safe);
  options.policy.min_support.rows = 2;
  const AuditResult result = audit(data, options, job);
  ASSERT_EQ(result.leaks.size(), 1);
  EXPECT_EQ(result.leaks[0].conditions, "ward=wing");
  EXPECT_EQ(result.leaks[0].people->count, 2);
  EXPECT_EQ(result.leaks[0].people->covered, 3);
}

// Each ward has two people, of whom only Ann is positive. But nobody else is in both.
TEST(Audit, FindsRowsOfOnePersonThatLeakTogether) {
  Rows rows{
      {"east", "ann", "yes"}, {"east", "bob", "no"}, {"west", "ann", "yes"}, {"west", "cy", "no"}};
  AuditOptions options = hiv_at({1, 2}, 2);
  options.policy.person = "who";
  Job job;
  const AuditResult result = audit({make_sheet({"ward", "who", "hiv"}, rows)}, options, job);
  ASSERT_EQ(result.leaks.size(), 1);
  EXPECT_EQ(result.leaks[0].conditions, "(ward=east) + (ward=west)");
  EXPECT_THAT(result.leaks[0].first_rows, testing::ElementsAre(1, 3));
  EXPECT_EQ(result.people_exposed_by_links, 1);

  rows[3][1] = "bob";
  EXPECT_TRUE(audit({make_sheet({"ward", "who", "hiv"}, rows)}, options, job).safe);
}

// The first row differs from each other row in one column only, so it takes all 60 to tell it
// apart.
TEST(Audit, FindsALeakTooLongForThePatternSearch) {
  std::vector<std::string> header{"hiv"};
  Rows rows(61, std::vector<std::string>(61, "no"));
  rows[0][0] = "yes";
  for (std::size_t column = 1; column <= 60; ++column) {
    header.push_back("c" + std::to_string(column));
    rows[column][column] = "yes";
  }
  Job job;
  const AuditResult result = audit({make_sheet(header, rows)}, hiv_at({1, 2}, 1), job);
  ASSERT_EQ(result.leaks.size(), 1);
  EXPECT_EQ(std::ranges::count(result.leaks[0].conditions, '&'), 59);
  EXPECT_THAT(result.leaks[0].first_rows, testing::ElementsAre(1));
}

TEST(Audit, CountsSpellingsOfOneValueTogether) {
  const Dataset data{
      make_sheet({"ward", "dx"}, {{"a", "HIV"}, {"a", "hiv"}, {"a", "Hiv "}, {"a", "flu"}})};
  for (const char* target : {"dx", "dx=HIV"}) {
    Job job;
    const AuditResult result = audit(
        data, {.policy = {.target = {target}, .max_confidence = Fraction{1, 2}, .k = 1}}, job);
    EXPECT_FALSE(result.safe);
    EXPECT_EQ(result.groups.worst.count, 3);
  }
}

TEST(Audit, NeedsNoSearchForEachOfManyTargetValues) {
  Rows rows;
  for (int row = 0; row < 20'000; ++row)
    rows.push_back({row == 7 ? "a" : "b", std::to_string(row)});
  Job job;
  const AuditResult result =
      audit({make_sheet({"ward", "pay"}, rows)},
            {.policy = {.target = {"pay"}, .max_confidence = Fraction{1, 2}, .k = 1}}, job);
  ASSERT_EQ(result.leaks.size(), 1);
  EXPECT_EQ(result.leaks[0].conditions, "ward=a");
  EXPECT_EQ(result.leaks[0].conclusion, "pay=7");
}

TEST(Audit, GivesNoVerdictWhenOutOfTime) {
  Rows rows{{"a", "yes"}, {"b", "no"}, {"b", "no"}};
  AuditOptions options = hiv_at({1, 2}, 1);
  options.policy.min_support.rows = 2;
  Job job({.time_limit = 0});
  EXPECT_THROW(audit({make_sheet({"ward", "hiv"}, rows)}, options, job), LimitError);
}

}  // namespace
}  // namespace roughcut
