#include "roughcut/search/descent.hpp"

#include <algorithm>
#include <cmath>

namespace roughcut {
namespace {

constexpr double planned_growth = 3;
constexpr double longest_step = 1.4;
constexpr std::size_t most_growth = 10;
// No round this short is given up: it takes a few hundredths of a second.
constexpr std::size_t least_patience = 200'000'000;

}  // namespace

std::optional<Descent::Round> Descent::next() const {
  if (reached_ <= lowest_ || work_left_ <= expected_work_) return std::nullopt;
  const auto stepped = static_cast<Count>(static_cast<double>(reached_) / std::exp(step_));
  const Count floor = std::clamp(stepped, lowest_, reached_ - 1);
  const bool is_least_step = floor == reached_ - 1;
  const std::size_t patience = std::max(patience_, least_patience);
  return Round{floor, is_least_step ? work_left_ : std::min(patience, work_left_)};
}

void Descent::record(const Round& round, std::optional<std::size_t> work) {
  work_left_ -= work.value_or(round.most_work);
  step_ = std::log(static_cast<double>(reached_) / static_cast<double>(round.floor));
  if (!work) {
    step_ /= 2;
    patience_ = 2 * round.most_work;
    return;
  }
  const double growth =
      last_work_ == 0 ? 1
                      : std::max(1.0, static_cast<double>(*work) / static_cast<double>(last_work_));
  const double stretch = std::log(planned_growth) / std::log(std::max(growth, 1.01));
  // Growth among short rounds says little, and costs little.
  const bool is_short = *work < least_patience / (2 * most_growth);
  step_ = std::min(longest_step, step_ * std::clamp(stretch, is_short ? 1 : 0.3, 1.5));
  reached_ = round.floor;
  last_work_ = *work;
  expected_work_ =
      static_cast<std::size_t>(static_cast<double>(*work) * std::min(growth, planned_growth));
  patience_ = most_growth * *work;
}

}  // namespace roughcut
