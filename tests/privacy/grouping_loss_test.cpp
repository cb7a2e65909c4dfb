// Holds the local optimizer to its loss on generated tables. Work is counted, so each figure is the
// same on every run; the margin is for another processor's rounding.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "puzzle.hpp"

namespace roughcut {
namespace {

/// Ages, flags, categories and codes, which lean on a few hidden traits.
class Census : public Puzzle {
 public:
  Census(std::size_t rows, std::size_t columns, Count k, const std::vector<Fraction>& bounds)
      : Puzzle(7, rows, k, bounds), traits_(3 * rows) {
    for (double& trait : traits_) trait = random.share();
    for (std::size_t column = 0; column < columns; ++column) {
      const auto [leaves, fan] =
          std::array<std::array<Code, 2>, 4>{{{48, 3}, {2, 2}, {7, 7}, {100, 10}}}[column % 4];
      const auto value = [&](Row row) {
        const double level = (trait(row, column % 3) + random.share()) / 2;
        return static_cast<Code>((column % 4 == 0 ? level : level * level * 1.5) * leaves) % leaves;
      };
      add_column(leaves, fan, value, LossMeasure::spread, 1 / static_cast<double>(columns));
    }
  }

  [[nodiscard]] double trait(Row row, std::size_t which) const { return traits_[3 * row + which]; }

  void expect_loss(double loss) {
    Job job({.threads = 1});
    const Grouping grouping = group_rows(problem(), job);
    expect_valid(grouping);
    EXPECT_LE(grouping.cost, loss * 1.02);
    EXPECT_GE(grouping.cost, loss * 0.9) << "better than recorded: record the new figure";
  }

 private:
  std::vector<double> traits_;
};

TEST(LocalLoss, WithKAlone) {
  Census(5000, 7, 5, {}).expect_loss(0.2387);
}

TEST(LocalLoss, WithALargeK) {
  Census(3000, 5, 40, {}).expect_loss(0.3916);
}

TEST(LocalLoss, OnAWideTable) {
  Census(1500, 40, 5, {}).expect_loss(0.7309);
}

TEST(LocalLoss, WithARareSecret) {
  Census census(5000, 6, 5, {{1, 20}});
  census.plant(0, [](Row) { return 0.005; });
  census.expect_loss(0.1834);
}

TEST(LocalLoss, WithASecretThatIsDenseInPlaces) {
  Census census(4000, 6, 5, {{1, 2}});
  census.plant(0, [&](Row row) { return std::pow(census.trait(row, 0), 3); });
  census.expect_loss(0.2359);
}

TEST(LocalLoss, WithPeopleAndTwoSecrets) {
  Census census(2000, 5, 5, {{1, 10}, {2, 5}});
  for (Row row = 0; row < census.rows(); ++row) census.persons.push_back(census.below(2500));
  census.plant(0, [](Row) { return 0.01; });
  census.plant(1, [](Row) { return 0.07; });
  census.expect_loss(0.5513);
}

}  // namespace
}  // namespace roughcut
