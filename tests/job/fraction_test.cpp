#include "roughcut/job/fraction.hpp"

#include <gtest/gtest.h>

namespace roughcut {
namespace {

// In floating point, 0.28 * 25 is 7.000000000000001 and 0.29 * 100 is 28.999999999999996.
TEST(Fraction, LandsExactlyOnACount) {
  EXPECT_EQ(Fraction::parse("0.28")->at_least_of(25), 7);
  EXPECT_EQ(Fraction::parse("0.29")->at_most_of(100), 29);
  EXPECT_EQ(Fraction::parse("0.28")->at_least_of(26), 8);
  EXPECT_EQ(Fraction::parse("0.333333333333333333")->at_most_of(3'000'000'000'000),
            999'999'999'999);
}

TEST(Fraction, ReadsEachSpelling) {
  for (const char* text : {"0.8", ".8", "0.80", "80%", "8e-1", "4/5", "0.8000000000000000000000"}) {
    EXPECT_EQ(Fraction::parse(text), (Fraction{4, 5})) << text;
  }
}

TEST(Fraction, RefusesWhatIsNoShare) {
  for (const char* text :
       {"", "80", "-0.1", "1.01", "0,8", "1/0", "nan", "1e99", "%", ".", "0.5x"}) {
    EXPECT_FALSE(Fraction::parse(text)) << text;
  }
}

TEST(Fraction, WritesWhatItReads) {
  for (const char* text : {"0", "1", "0.05", "0.000001", "1/3"}) {
    EXPECT_EQ(Fraction::parse(text)->text(), text);
  }
}

TEST(Support, IsRowsIfWholeAndOtherwiseAShare) {
  EXPECT_EQ(Support::parse("20")->rows_of(1000), 20);
  EXPECT_EQ(Support::parse("1")->rows_of(1000), 1);
  EXPECT_EQ(Support::parse("0.5%")->rows_of(1000), 5);
  EXPECT_EQ(Support::parse("0.005")->rows_of(1001), 6);
  EXPECT_EQ(Support::parse("0")->rows_of(1000), 1);
  EXPECT_FALSE(Support::parse("2.5"));
  EXPECT_FALSE(Support::parse("-1"));
}

}  // namespace
}  // namespace roughcut
