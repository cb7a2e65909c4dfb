#include "roughcut/findings/cut_points.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

constexpr double fewest_shares = 8;
constexpr double most_shares = 100;
constexpr double rows_per_share = 4;

// Among bounds that fit about equally well, the ratios decide for 50 over 55, and 55 over 54.
double roundness(Kind kind, double point) {
  if (kind == Kind::date) {
    const std::string date = format_date(point);
    return date.ends_with("-01-01") ? 16 : date.ends_with("-01") ? 6 : 1;
  }
  std::string digits = format_number(point);
  digits.erase(std::min(digits.find('e'), digits.size()));
  std::erase_if(digits, [](char byte) { return byte < '0' || byte > '9'; });
  digits.erase(0, digits.find_first_not_of('0'));
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.size() <= 1) return 16;
  if (digits.size() == 2) return digits[1] == '5' ? 8 : 2;
  return digits.size() == 3 && digits[2] == '5' ? 1 : 0.5;
}

// The values between which one cut point each is to lie, from the first value to the last.
std::vector<Code> share_ends(std::span<const double> copies) {
  std::vector<double> up_to(copies.size());
  std::partial_sum(copies.begin(), copies.end(), up_to.begin());
  const double rows = up_to.back();
  const double shares = std::clamp(rows / rows_per_share, fewest_shares, most_shares);
  std::vector<Code> ends;
  if (static_cast<double>(copies.size()) <= shares + 1) {
    ends.resize(copies.size());
    std::iota(ends.begin(), ends.end(), 0);
    return ends;
  }
  const auto last = static_cast<Code>(copies.size() - 1);
  const double share = rows / shares;
  const auto end_at = [&](double below) {
    const auto value =
        std::min(static_cast<Code>(std::ranges::lower_bound(up_to, below) - up_to.begin()), last);
    ends.push_back(value);
    // A value as common as a share, such as a sum's zero, can be parted from both its neighbours.
    if (copies[value] >= share)
      ends.insert(ends.end(), {std::max(value, 1U) - 1, std::min(value + 1, last)});
  };
  for (int step = 1; step < shares; ++step) end_at(step * share);
  for (int halvings = 1; std::ldexp(share, -halvings) >= 2 * rows_per_share; ++halvings) {
    const double tail = std::ldexp(share, -halvings);
    end_at(tail);
    end_at(rows - tail);
  }
  ends.insert(ends.end(), {0, last});
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  return ends;
}

}  // namespace

std::vector<CutPoint> round_cut_points(const Column& column, std::span<const double> copies) {
  const std::span<const double> numbers = column.present_numbers();
  const std::vector<Code> ends = share_ends(copies.first(numbers.size()));
  std::vector<CutPoint> points;
  double total = 0;
  Column gap{.kind = column.kind, .values = 2};
  for (std::size_t at = 1; at < ends.size(); ++at) {
    gap.numbers = {numbers[ends[at - 1]], numbers[ends[at]]};
    const double point = round_point(gap, 1, [](Code below) { return below == 1; });
    total += points.emplace_back(point, roundness(column.kind, point)).prior;
  }
  for (CutPoint& point : points) point.prior /= total;
  return points;
}

}  // namespace roughcut
