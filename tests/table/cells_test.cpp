#include <gtest/gtest.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <map>
#include <random>

#include "roughcut/table/arrow_values.hpp"
#include "roughcut/table/classes.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/ranks.hpp"

namespace roughcut {
namespace {

std::string number(std::string_view text, char mark = '.') {
  const auto written = parse_written_number(text, mark);
  return written ? format_number(written->value) : "none";
}

std::string date(std::string_view text, DateOrder order = DateOrder::unknown) {
  const auto seconds = parse_date(text, order);
  return seconds ? format_date(*seconds) : "none";
}

TEST(Numbers, AsPeopleWriteThem) {
  for (const auto* text : {"1234.5", "+1234.50", "1,234.5", "1 234.5", "1'234.5", "1.2345e3",
                           "$1,234.50", "1234.5 %", "１２３４．５"})
    EXPECT_EQ(number(text), "1234.5") << text;
  for (const auto* text : {"1234,5", "1.234,5", "1\u00a0234,5", "1.234,50 €"})
    EXPECT_EQ(number(text, ','), "1234.5") << text;
  for (const auto* text : {"-2.5", "\u22122.5", "(2.50)", "2.5-", "-$2.5", "$-2.5"})
    EXPECT_EQ(number(text), "-2.5") << text;
  EXPECT_EQ(number("12,34,567"), "1234567");
  EXPECT_EQ(number("-0.0"), "0");
  EXPECT_EQ(number("-0.000123456789012345678901234"), "-0.00012345678901234567");
}

TEST(Numbers, CodesAndNearMissesAreNone) {
  for (const auto* text : {"042", "00", "9007199254740993", "1,23", "1234,567", "0,123", "1.2.3",
                           "20-29", "--1", "1e999", "nan", "0x10", "-", ".", "$", "", "1 2"})
    EXPECT_EQ(number(text), "none") << text;
  EXPECT_EQ(number("9007199254740992"), "9007199254740992");
}

TEST(Numbers, EveryDoubleReadsBack) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20000; ++round) {
    const auto value = std::bit_cast<double>(random());
    if (std::isnan(value)) continue;
    ASSERT_EQ(parse_number(format_number(value)), value);
  }
}

TEST(Numbers, AFloatWidensToItsShortestSpelling) {
  std::mt19937 random(1);
  for (int round = 0; round < 200000; ++round) {
    const float value = round % 2 == 0 ? std::bit_cast<float>(static_cast<std::uint32_t>(random()))
                                       : static_cast<float>(random() % 100000) / 1000;
    if (std::isnan(value)) continue;
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
    ASSERT_EQ(widened(value), std::strtod(text.data(), nullptr)) << text.data();
  }
}

TEST(Dates, UsualSpellings) {
  for (const auto* text :
       {"2024-03-01", "2024/3/1", "1.3.2024", "01.03.24", "1 Mar 2024", "01-MAR-24",
        "March 1st, 2024", "Fri, 1 March 2024", "2024-03-01 00:00:00"})
    EXPECT_EQ(date(text), "2024-03-01") << text;
  for (const auto* text : {"2024-03-01T14:30", "2024-03-01 14:30:00Z", "Mar 1, 2024 2:30 PM",
                           "2024-03-01T16:30:00.000+02:00"})
    EXPECT_EQ(date(text), "2024-03-01T14:30:00") << text;
  EXPECT_EQ(date("1969-12-31 23:59:59.25"), "1969-12-31T23:59:59.25");
  EXPECT_EQ(date("2024-03-01 12:05 am"), "2024-03-01T00:05:00");
}

TEST(Dates, OrderAndCentury) {
  EXPECT_EQ(date("03/04/05"), "none");
  EXPECT_EQ(date("03/04/05", DateOrder::day_first), "2005-04-03");
  EXPECT_EQ(date("03/04/45", DateOrder::month_first), "1945-03-04");
  EXPECT_EQ(date("03/04/05", DateOrder::year_first), "2003-04-05");
  for (const auto* text :
       {"2023-02-29", "2024-13-01", "1.2.10", "2024-03", "May", "2024-03-01 25:00"})
    EXPECT_EQ(date(text, DateOrder::day_first), "none") << text;
}

TEST(Folding, CaseSpacesAndForms) {
  EXPECT_EQ(trimmed("\u00a0 a b\t\r"), "a b");
  EXPECT_EQ(folded(" H IV\u00a0"), "hiv");
  EXPECT_EQ(folded("GRÖSSE"), folded("gro\u0308ße"));
  EXPECT_EQ(plain_form("O’Ne\u0301il\u00a0–Ａ"), "O'Néil -A");
  EXPECT_NE(plain_form("m²"), plain_form("m2"));
}

TEST(Names, FoundOrSuggested) {
  const Strings names{"Age", "age", "Marital Status", "income"};
  EXPECT_EQ(find_name("age", names), 1);
  EXPECT_EQ(find_name("AGE", names), std::nullopt);
  EXPECT_EQ(find_name("maritalstatus ", names), 2);
  EXPECT_EQ(suggestion("incmoe", names), "did you mean 'income'?");
  EXPECT_EQ(suggestion("marital", names), "did you mean 'Marital Status'?");
  EXPECT_EQ(suggestion("zip", names), "choose from 'Age', 'age', 'Marital Status', 'income'");
}

template <typename Value>
void expect_ranks(const std::vector<Value>& values) {
  std::map<Value, Code> expected;
  for (const Value& value : values) expected[value] = 0;
  Code next = 0;
  for (auto& entry : expected) entry.second = next++;
  const Ranks ranks = ranks_of(values);
  ASSERT_EQ(ranks.distinct, expected.size());
  for (std::size_t item = 0; item < values.size(); ++item)
    ASSERT_EQ(ranks.of_item[item], expected[values[item]]);
}

TEST(Classes, AgreeWithAMap) {
  std::mt19937 random(1);
  for (const std::size_t rows : {1, 127, 128, 129, 6000}) {
    for (const Code spread : {1U, 1U << 12, 1U << 29}) {
      std::vector<std::vector<Code>> columns(7, std::vector<Code>(rows));
      for (auto& codes : columns)
        std::ranges::generate(codes, [&] { return random() % 4 * spread; });
      const Classes classes =
          classes_of(std::vector<std::span<const Code>>(columns.begin(), columns.end()), rows);
      std::map<std::vector<Code>, Code> expected;
      for (Row row = 0; row < rows; ++row) {
        std::vector<Code> key;
        key.reserve(columns.size());
        for (const auto& codes : columns) key.push_back(codes[row]);
        const auto [found, is_new] = expected.emplace(key, expected.size());
        ASSERT_EQ(classes.of_row[row], found->second);
        ASSERT_EQ(classes.first_rows.at(found->second) == row, is_new);
      }
      EXPECT_EQ(classes.size(), expected.size());
    }
  }
}

TEST(RanksAndDictionary, AgreeWithAMap) {
  std::mt19937 random(1);
  for (const std::size_t count : {0, 1, 50, 5000}) {
    std::vector<double> numbers;
    std::vector<std::string> texts(count);
    for (std::string& text : texts) {
      numbers.push_back((static_cast<double>(random() % 9) - 4) * (1 + 1e-12 * (random() % 99)));
      for (std::size_t left = random() % 20; left > 0; --left) text += "\0a\xFF"[random() % 3];
    }
    expect_ranks(numbers);
    expect_ranks(std::vector<std::string_view>(texts.begin(), texts.end()));

    Dictionary dictionary;
    std::map<std::string, std::size_t> codes;
    for (const std::string& text : texts) {
      const std::size_t code = codes.emplace(text, codes.size()).first->second;
      ASSERT_EQ(dictionary.code_of(text), code);
      const std::string longer = text + std::string(Dictionary::key_bytes, 'x');
      ASSERT_EQ(dictionary.code_of({longer.data(), text.size()}, /*padded=*/true), code);
      if (codes.size() == 30) dictionary.spread();
    }
  }
}

}  // namespace
}  // namespace roughcut
