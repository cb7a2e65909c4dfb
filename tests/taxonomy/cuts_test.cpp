#include "roughcut/taxonomy/cuts.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/dates.hpp"

namespace roughcut {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Example {
  double x;
  int decision;
  Count weight = 1;
};
using Examples = std::vector<Example>;

struct Outcome {
  Table table;
  std::vector<ColumnCuts> cuts;
  std::string notices;
};

Outcome cut(const Examples& examples, const std::vector<std::string>& how = {},
            const std::vector<std::string>& nominal = {}) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [x, decision, weight] : examples) {
    rows.push_back(
        {std::isnan(x) ? "" : fmt::to_string(x), fmt::to_string(decision), fmt::to_string(weight)});
  }
  Outcome outcome;
  Job job({.threads = 1}, [&](std::string_view text) { outcome.notices += text; });
  outcome.table =
      read_table(make_sheet({"x", "d", "n"}, rows), {.weight = "n", .nominal = nominal}, job);
  const Taxonomies none(2);
  const Target target = find_target({"d"}, outcome.table, none);
  outcome.cuts = cut_numbers(outcome.table, none, target, {how}, job);
  return outcome;
}

// 0 to 99, with the decision 1 from 30 to 44.
Examples band() {
  Examples examples;
  for (int x = 0; x < 100; ++x) examples.push_back({double(x), x >= 30 && x < 45});
  return examples;
}

// The paper's recursion, word for word. It returns the least number to the right of each cut.
std::vector<double> literal_cuts(const Examples& sorted) {
  struct Set {
    double rows = 0, entropy = 0, decisions = 0;
  };
  const auto measure = [](auto begin, auto end) {
    std::map<int, double> counts;
    Set set;
    for (; begin != end; ++begin) {
      counts[begin->decision] += double(begin->weight);
      set.rows += double(begin->weight);
    }
    for (const auto& [_, n] : counts) set.entropy -= n / set.rows * std::log2(n / set.rows);
    set.decisions = double(counts.size());
    return set;
  };
  const Set all = measure(sorted.begin(), sorted.end());
  auto best = sorted.end();
  double gain = 0;
  double delta = 0;
  for (auto at = sorted.begin() + 1; at < sorted.end(); ++at) {
    if (at->x == (at - 1)->x) continue;
    const Set a = measure(sorted.begin(), at);
    const Set b = measure(at, sorted.end());
    const double this_gain = all.entropy - (a.rows * a.entropy + b.rows * b.entropy) / all.rows;
    if (this_gain <= gain + 1e-9) continue;
    best = at;
    gain = this_gain;
    delta = std::log2(std::pow(3, all.decisions) - 2) -
            (all.decisions * all.entropy - a.decisions * a.entropy - b.decisions * b.entropy);
  }
  if (best == sorted.end() || gain <= (std::log2(all.rows - 1) + delta) / all.rows) return {};
  std::vector<double> cuts = literal_cuts({sorted.begin(), best});
  cuts.push_back(best->x);
  for (const double x : literal_cuts({best, sorted.end()})) cuts.push_back(x);
  return cuts;
}

TEST(Cuts, EntropyMatchesThePaperOnRandomColumns) {
  std::mt19937 random(1);
  std::size_t points = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Examples examples;
    const int numbers = trial % 2 == 0 ? 60 : 14;
    for (int row = 0; row < 70; ++row) {
      const int x = int(random() % numbers);
      const int decision = int(random() % 5 == 0 ? random() % 3 : x * 4 / numbers % 3);
      examples.push_back({double(x), decision, Count(1 + random() % (1 + trial % 3))});
    }
    const std::vector<double> found = cut(examples, {"x=entropy"}).cuts.at(0).points;
    std::ranges::sort(examples, {}, &Example::x);
    std::vector<double> next_numbers(found.size());
    std::ranges::transform(found, next_numbers.begin(), [&](double point) {
      return std::ranges::lower_bound(examples, point, {}, &Example::x)->x;
    });
    ASSERT_EQ(next_numbers, literal_cuts(examples)) << "trial " << trial;
    points += found.size();
  }
  EXPECT_GT(points, 200U);
}

TEST(Cuts, CodesAreIntervalsAndMissingStaysApart) {
  Examples examples = band();
  examples.push_back({NAN, 1});
  const Outcome outcome = cut(examples);
  const Column& x = outcome.table.columns[0];
  EXPECT_THAT(outcome.cuts.at(0).points, ElementsAre(30, 45));
  EXPECT_THAT((std::vector{x.codes[29], x.codes[30], x.codes[44], x.codes[45], x.codes[100]}),
              ElementsAre(0, 1, 1, 2, 3));
  EXPECT_EQ(x.missing, 3U);
  EXPECT_THAT((std::vector{x.label(0), x.label(1), x.label(2)}),
              ElementsAre("<30", "[30, 45)", ">=45"));
  EXPECT_EQ(outcome.notices, "cut x by entropy at 30, 45");
}

TEST(Cuts, APointIsTheRoundestNumberInItsGap) {
  const auto between = [](double low, double high) {
    return cut({{low, 0, 50}, {high, 1, 50}}, {"x=entropy"}).cuts.at(0).points.at(0);
  };
  EXPECT_EQ(between(0.29, 0.34), 0.3);
  EXPECT_EQ(between(61, 140), 100);
  EXPECT_EQ(between(31, 36), 35);
  EXPECT_EQ(between(-7, 2), 0);
  EXPECT_EQ(between(-12.5, -9.5), -10);
  EXPECT_EQ(between(10, 11), 11);
  EXPECT_EQ(between(1234.56, 1234.57), 1234.57);
}

TEST(Cuts, NoiseDoesNotShowInThePointsOfDenseNumbers) {
  std::mt19937 random(2);
  Examples examples;
  for (int row = 0; row < 5000; ++row) {
    const double x = double(random() % 100'000'000) / 1e6;
    examples.push_back({x, random() % 100 < (x < 40 ? 35U : 65U)});
  }
  EXPECT_THAT(cut(examples).cuts.at(0).points, ElementsAre(testing::DoubleNear(40, 0.5)));
  for (const char* method : {"entropy", "quantiles"}) {
    const Outcome outcome = cut(examples, {method});
    for (const double point : outcome.cuts.at(0).points) {
      EXPECT_EQ(point, std::round(point * 10) / 10);
    }
  }
}

TEST(Cuts, QuantilesWidthsAndGivenPoints) {
  EXPECT_THAT(cut(band(), {"quantiles"}).cuts.at(0).points, ElementsAre(25, 50, 75));
  EXPECT_THAT(cut(band(), {"widths:5"}).cuts.at(0).points, ElementsAre(20, 40, 60, 80));
  EXPECT_THAT(cut(band(), {"x=65, 18,200", "widths"}).cuts.at(0).points, ElementsAre(18, 65, 200));
  Examples heavy = band();
  heavy[0].weight = 99;
  EXPECT_THAT(cut(heavy, {"quantiles:2"}).cuts.at(0).points, ElementsAre(1));
}

TEST(Cuts, LeavesFewNumbersNominalColumnsAndTheTargetAlone) {
  Examples examples;
  for (int row = 0; row < 24; ++row) examples.push_back({double(row % 12), row});
  examples.push_back({NAN, 0});
  EXPECT_THAT(cut(examples).cuts, IsEmpty());
  EXPECT_THAT(cut(band(), {}, {"x"}).cuts, IsEmpty());
  examples.push_back({12, 0});
  EXPECT_EQ(cut(examples).cuts.size(), 1U);
}

TEST(Cuts, SaysWhenAColumnHasNoUsefulCut) {
  Examples examples;
  for (int x = 0; x < 40; ++x) examples.push_back({double(x), x % 2});
  const Outcome outcome = cut(examples);
  EXPECT_EQ(outcome.table.columns[0].values, 1U);
  EXPECT_THAT(outcome.notices, HasSubstr("no useful cut in x"));
}

// 400 times from 2023-11-10 on, `step` seconds apart. Those from `change` on have another decision.
std::string date_points(double step, const std::string& change,
                        const std::vector<std::string>& how = {}) {
  std::vector<std::vector<std::string>> rows;
  for (int row = 0; row < 400; ++row) {
    const double time = *parse_date("2023-11-10") + row * step;
    rows.push_back({format_date(time), time < *parse_date(change) ? "early" : "late"});
  }
  Job job;
  Table table = read_table(make_sheet({"x", "d"}, rows), {}, job);
  const Taxonomies none(2);
  return cut_numbers(table, none, find_target({"d"}, table, none), {how}, job).at(0).points_text();
}

TEST(Cuts, DatesAreCutAtTheStartOfTheLongestPeriodThatWillDo) {
  constexpr double day = seconds_per_day;
  EXPECT_EQ(date_points(day, "2024-03-17"), "2024-03-17");
  EXPECT_EQ(date_points(20 * day, "2030-01-05"), "2030-01-01");
  EXPECT_EQ(date_points(7.3 * day, "2024-06-01"), "2024-06-01");
  EXPECT_EQ(date_points(700, "2023-11-11T14:00"), "2023-11-11T14:00:00");
  EXPECT_EQ(date_points(day, "2024-03-17", {"quantiles:2"}), "2024-06-01");
  EXPECT_EQ(date_points(day, "2024-03-17", {"widths:3"}), "2024-03-22, 2024-08-02");
  EXPECT_EQ(date_points(day, "2024-03-17", {"x=2024-07-01, 1 Jan 2024"}), "2024-01-01, 2024-07-01");
  EXPECT_EQ(date_points(day, "2024-03-17", {"18,40"}), "2024-03-17");
  EXPECT_THAT([] { date_points(day, "2024-03-17", {"x=2024"}); },
              ThrowsMessage<InputError>(HasSubstr("must be dates")));
}

TEST(Cuts, RefusesWhatItCannotDo) {
  for (const auto& [how, message] :
       std::map<std::string, std::string>{{"d=1", "it is the target"},
                                          {"median", "not 'median'"},
                                          {"x=2024-01-01", "must be numbers"},
                                          {"x=", "not ''"},
                                          {"x=1,nan", "not '1,nan'"},
                                          {"quantiles:1", "from 2 to"}}) {
    EXPECT_THAT([&] { cut(band(), {how}); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace roughcut
