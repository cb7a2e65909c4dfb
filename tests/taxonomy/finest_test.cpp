#include "roughcut/taxonomy/finest.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "examples.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/taxonomy/fit.hpp"

namespace roughcut {
namespace {

Table table_of(const Texts& cells, const std::string& name, const TableOptions& options = {}) {
  Job job;
  return read_table(sheet_of(cells, name), options, job);
}

// For each row, the finest label that may be released.
Texts floors(const std::string& level, const Texts& cells, const std::string& name = "x",
             const Hierarchy* given = nullptr) {
  const Table table = table_of(cells, name);
  const Column& column = table.columns[0];
  const Taxonomy taxonomy = given != nullptr ? fit_hierarchy(*given, column, Unlisted::refused)
                                             : build_taxonomy_from(level, column, table.nominal[0]);
  const std::vector<bool> releasable = releasable_nodes(level, column, taxonomy, given);
  Texts labels;
  for (Node node : column.codes) {
    while (!releasable[node]) node = taxonomy.parent(node);
    labels.emplace_back(taxonomy.label(node));
  }
  return labels;
}

TEST(Finest, BuiltLevels) {
  EXPECT_EQ(floors("year", {"1980-03-01", "1980-03-09", "1991-01-01", ""}),
            (Texts{"1980-*", "1980-*", "1991-*", ""}));
  EXPECT_EQ(floors("3", {"02134", "02139", "94110-1234", "94110", "10001", "none"}),
            (Texts{"021*", "021*", "941*", "941*", "100*", "*"}));
  EXPECT_EQ(floors("3", {"2134", "21340", "94110"}, "zip"), (Texts{"021*", "213*", "941*"}));
  EXPECT_EQ(floors("10", {"31", "34", "62"}), (Texts{"30 to 39", "30 to 39", "60 to 69"}));
  EXPECT_EQ(floors("0.5", {"0.1", "0.7"}), (Texts{"0 to <0.5", "0.5 to <1"}));
  EXPECT_EQ(floors("category", {"8.45", "428", "428.0", "E909.1"}, "dx"),
            (Texts{"008*", "428*", "428*", "E909*"}));
  EXPECT_EQ(floors("chapter", {"B20", "F329"}, "dx"),
            (Texts{"Infections (A00-B99)", "Mental disorders (F00-F99)"}));
  EXPECT_THROW(floors("7", {"31", "34"}), InputError);
  EXPECT_THROW(floors("year", {"31", "34"}), InputError);
  EXPECT_THROW(floors("1", {"a", "b"}), InputError);
}

TEST(Finest, LevelsOfAFile) {
  const Hierarchy file =
      hierarchy_of({"asthma;airways", "airways;chronic", "gout;chronic", "flu;flu;*"});
  EXPECT_EQ(floors("1", {"asthma", "gout", "flu"}, "x", &file),
            (Texts{"airways", "chronic", "flu"}));
  EXPECT_EQ(floors("2", {"asthma", "gout", "flu"}, "x", &file), (Texts{"chronic", "chronic", "*"}));
  EXPECT_EQ(finer_value("2", column_of({"airways", "chronic", "*"}), &file), 1);
}

TEST(Finest, AnAuditPassesTheLevelAndNothingFiner) {
  std::mt19937 random(1);
  struct Case {
    std::string name, finer, level;
    std::function<std::string()> cell;
  };
  const auto date = [&] {
    return fmt::format("{}-{}-{}", 1950 + random() % 9, 1 + random() % 12, 1 + random() % 28);
  };
  const Case cases[] = {
      {"x", "quarter", "year", date},
      {"x", "month", "quarter", date},
      {"x", "5", "10", [&] { return std::to_string(random() % 90); }},
      {"x", "0.5", "1", [&] { return fmt::format("-{}.{}", random() % 9, random() % 100); }},
      {"zip", "4", "3", [&] { return std::to_string(1000 + random() % 20000); }},
      {"dx", "category", "chapter",
       [&] { return fmt::format("{}.{}", 1 + random() % 500, 1 + random() % 9); }}};
  for (const auto& [name, finer, level, cell] : cases) {
    Texts cells(60);
    std::ranges::generate(cells, cell);
    const auto audit = [&](const Texts& released) {
      return finer_value(level, table_of(released, name, {.nominal = {"all"}}).columns[0], nullptr);
    };
    const Texts released = floors(level, cells, name);
    EXPECT_EQ(std::ranges::count(released, "*"), 0) << level;
    EXPECT_FALSE(audit(released)) << level;
    EXPECT_TRUE(audit(floors(finer, cells, name))) << level;
    EXPECT_TRUE(audit(cells)) << level;
  }
}

TEST(Build, ANodeOfDiagnosesTakesInLaterCodesAndNoOthers) {
  const Table table = table_of({"42", "53", "410", "421", "428", "V08", "V57"}, "dx");
  std::vector<Extent> extents;
  const Taxonomy taxonomy = build_taxonomy(table.columns[0], false, &extents);
  const auto takes = [&](std::string_view label, const std::string& code) {
    return std::ranges::any_of(extents.at(taxonomy.find_inner(label).value()).prefixes,
                               [&](const std::string& prefix) { return code.starts_with(prefix); });
  };
  EXPECT_TRUE(takes("42*", "425.4"));
  EXPECT_FALSE(takes("42*", "42.1"));
  EXPECT_TRUE(takes("Circulatory (390-459)", "4599"));
  EXPECT_FALSE(takes("Circulatory (390-459)", "460"));
  EXPECT_FALSE(takes("Circulatory (390-459)", "41"));
  EXPECT_TRUE(takes("Health status and services (V01-V91)", "V45"));
}

TEST(Build, PutsDiagnosesUnderTheirChapters) {
  const auto tree = [](const Texts& cells, const std::string& name) {
    const Table table = table_of(cells, name);
    return paths(build_taxonomy(table.columns[0], table.nominal[0]));
  };
  EXPECT_EQ(tree({"42", "8.45", "428", "428.0", "410", "V08"}, "x"),
            (Texts{"410;Circulatory (390-459);*", "42;Infections (001-139);*",
                   "428;428*;Circulatory (390-459);*", "428.0;428*;Circulatory (390-459);*",
                   "8.45;Infections (001-139);*", "V08;*"}));
  EXPECT_EQ(tree({"D469", "C509", "D509", "D649"}, "icd10"),
            (Texts{"C509;Neoplasms (C00-D49);*", "D469;Neoplasms (C00-D49);*",
                   "D509;Blood and immunity (D50-D89);*", "D649;Blood and immunity (D50-D89);*"}));
  EXPECT_EQ(tree({"1", "2", "3", "11"}, "diagnosis"), (Texts{"1;*", "2;*", "3;*", "11;*"}));
  EXPECT_EQ(tree({"1", "2", "3", "11"}, "admission_type_id"), (Texts{"1;*", "2;*", "3;*", "11;*"}));
}

}  // namespace
}  // namespace roughcut
