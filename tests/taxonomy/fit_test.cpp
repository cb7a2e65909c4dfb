#include "roughcut/taxonomy/fit.hpp"

#include <gmock/gmock.h>

#include "examples.hpp"
#include "reference/input_error.hpp"
#include "roughcut/taxonomy/target.hpp"

namespace roughcut {
namespace {

using reference::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Taxonomy fit(const Texts& cells, const Texts& lines) {
  return fit_hierarchy(hierarchy_of(lines), column_of(cells), Unlisted::refused);
}

std::string fit_error(const Texts& cells, const Texts& lines) {
  return refusal([&] { fit(cells, lines); });
}

TEST(Fit, AnswersQuestionsAboutTheTree) {
  const Taxonomy tree = fit({"a", "b", "c", "d"}, {"a;G;H;*", "b;G;H;*", "c;H", "d"});
  EXPECT_THAT(paths(tree), ElementsAre("a;G;H;*", "b;G;H;*", "c;H;*", "d;*"));
  const Node g = *tree.find_inner("G");
  const Node h = *tree.find_inner("H");
  EXPECT_THAT(tree.children(h), ElementsAre(2, g));
  EXPECT_EQ(tree.leaves_under(h), 3);
  EXPECT_EQ(tree.depth(0), 3);
  EXPECT_EQ(tree.common_ancestor(0, 2), h);
  EXPECT_EQ(tree.common_ancestor(g, 3), tree.root());
  EXPECT_TRUE(tree.at_or_under(1, h));
  EXPECT_FALSE(tree.at_or_under(2, g));
  EXPECT_FALSE(tree.find_inner("a"));
}

TEST(Fit, ALabelRepeatedAlongALineIsOneNode) {
  EXPECT_THAT(paths(fit({"a", "b"}, {"a;a;G;G;*;*", "b;G;*"})), ElementsAre("a;G;*", "b;G;*"));
}

TEST(Fit, AParentInSeveralSpellingsIsOneNode) {
  EXPECT_THAT(
      paths(fit({"a", "b", "c"}, {"a;east  asia;WORLD", "b;East Asia", "c;East Asia;World",
                                  "EAST ASIA.;World", "unused;east  asia", "spare;east  asia"})),
      ElementsAre("a;East Asia;WORLD;*", "b;East Asia;WORLD;*", "c;East Asia;WORLD;*"));
}

TEST(Fit, SpellingsThatMeanDifferentThingsStayApart) {
  EXPECT_THAT(paths(fit({"a", "b"}, {"a;Other;Animals", "b;other;Plants"})),
              ElementsAre("a;Other;Animals;*", "b;other;Plants;*"));
  EXPECT_THAT(paths(fit({"a", "b"}, {"a;N1 1*;N*", "b;N11*;N*"})),
              ElementsAre("a;N1 1*;N*;*", "b;N11*;N*;*"));
  EXPECT_THAT(paths(fit({"A", "a"}, {"A;A;G", "a;a;G"})), ElementsAre("A;G;*", "a;G;*"));
}

TEST(Fit, ACellWithAnInnerLabelIsOneMoreLeaf) {
  const Taxonomy tree = fit({"*", "G", "H", "a"}, {"a;G;*", "b;H;J;*"});
  EXPECT_THAT(paths(tree), ElementsAre("*;*", "G;G;*", "H;H;J;*", "a;G;*"));
  EXPECT_TRUE(tree.is_inner_label(0) && tree.is_inner_label(1) && tree.is_inner_label(2));
  EXPECT_FALSE(tree.is_inner_label(3));
}

TEST(Fit, ComparesLabelsAsValues) {
  EXPECT_THAT(paths(fit({"1", "2.50", ""}, {"1.0;low", "2.5;low"})),
              ElementsAre("1;low;*", "2.5;low;*", ";*"));
  EXPECT_THAT(paths(fit({"a", ""}, {"a;G", "?;G"})), ElementsAre("a;G;*", ";G;*"));
}

TEST(Fit, TakesAReleaseThatMixesNumbersAndLabels) {
  EXPECT_THAT(paths(fit({"1.50", "1 to 5", "*", "NA"}, {"1.5;1 to 5", "2;1 to 5"})),
              ElementsAre("*;*", "1 to 5;1 to 5;*", "1.50;1 to 5;*", ";*"));
}

TEST(Fit, UnusedLinesChangeNothing) {
  const Texts used{"a;G;*", "b;G;*", "c;c;*"};
  Texts all{"value;parent", "p;G;H;*", "q;c;*", "r;s;r", "t;U", "t;V"};
  all.insert(all.end(), used.rbegin(), used.rend());
  EXPECT_EQ(paths(fit({"a", "b", "c"}, all)), paths(fit({"a", "b", "c"}, used)));
}

TEST(Fit, LabelsThatLookTheSameAreOneNode) {
  EXPECT_THAT(paths(fit({"a", "b"}, {"a;G H", "b;G\u00a0H"})), ElementsAre("a;G H;*", "b;G H;*"));
}

TEST(Fit, FollowsLinesThatStartWithAnInnerNode) {
  EXPECT_THAT(paths(fit({"a"}, {"G;H", "a;G"})), ElementsAre("a;G;H;*"));
}

TEST(Fit, NamesTheValueAndTheLinesOfAMistake) {
  EXPECT_THAT(fit_error({"a", "b"}, {"a;*"}), AllOf(HasSubstr("x.csv"), HasSubstr("'b'")));
  EXPECT_THAT(fit_error({"a", "b"}, {"a;G;H", "z;*", "b;G;J"}),
              HasSubstr("'G' has two parents, 'H' on line 1 and 'J' on line 3"));
  EXPECT_THAT(fit_error({"a"}, {"a;G", "G;H", "H;G"}),
              HasSubstr("'G' is its own ancestor, through a cycle on lines 2, 3"));
  EXPECT_THAT(fit_error({"a", "B"}, {"a", "b"}), HasSubstr("'B' (line 2 has 'b')"));
  EXPECT_THAT(fit_error({"a"}, {"a;G;a;*"}), HasSubstr("'a' is its own ancestor"));
  EXPECT_THAT(fit_error({"a"}, {"a;*;G"}), HasSubstr("line 1: 'G' comes after *"));
}

TEST(Fit, RefusesMoreThanAHundredLevels) {
  const auto chain = [](int levels) {
    Texts lines{"a;n1"};
    for (int level = 2; level < levels; ++level) {
      lines.push_back("n" + std::to_string(level - 1) + ";n" + std::to_string(level));
    }
    return lines;
  };
  EXPECT_EQ(fit({"a"}, chain(100)).depth(0), 100);
  EXPECT_THAT(fit_error({"a"}, chain(101)), HasSubstr("more than 100 levels"));
}

class Targets : public testing::Test {
 protected:
  Target find(const Texts& wanted) {
    return find_target(wanted, table_, given_taxonomies(data_, table_));
  }
  std::string error(const Texts& wanted) {
    return refusal([&] { find(wanted); });
  }

 private:
  Job job_;
  Dataset data_{make_sheet({"pay", "a=b", "dx1", "dx2"}, {{">50K", "x=y", "HIV", "flu"},
                                                          {"<=50K", "z", "hiv", "cold"},
                                                          {"<=50K", "z", "gout", "HIV"},
                                                          {">50K", "z", "flu", "cold"}}),
                {.named = {{"DX2", hierarchy_of({"flu;airways", "cold;airways", "HIV"})}}}};
  Table table_ = read_table(data_.sheet, {}, job_);
};

TEST_F(Targets, NamesAndValuesMayHoldAnEqualsSign) {
  EXPECT_THAT(find({"pay=<=50K"}).decisions, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(find({"Pay=>50K"}).decisions, ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(find({"a=b=x=y"}).decisions, ElementsAre(0, 1, 1, 1));
  EXPECT_TRUE(find({"a=b"}).whole_column);
}

TEST_F(Targets, TakeInOtherSpellingsNodesAndColumns) {
  EXPECT_THAT(find({"dx1=HIV"}).decisions, ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(find({"dx2=airways"}).decisions, ElementsAre(0, 0, 1, 0));
  const Target both = find({"dx1=gout", "dx2=gout", "dx2=flu"});
  EXPECT_THAT(both.decisions, ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(both.columns, ElementsAre(2, 3));
}

TEST_F(Targets, MustOccur) {
  EXPECT_THAT(error({"dx1=HIV", "dx1=AIDS"}), HasSubstr("'AIDS' occurs nowhere in column 'dx1'"));
  EXPECT_THAT(error({"pai=1"}), HasSubstr("'pay'"));
  EXPECT_THAT(error({"pay", "dx1=HIV"}), HasSubstr("pay=VALUE"));
  EXPECT_THAT(error({}), HasSubstr("--target"));
}

}  // namespace
}  // namespace roughcut
