#include "roughcut/present/format.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace roughcut {

std::string grouped(Count number) {
  return fmt::to_string(fmt::group_digits(number));
}

std::string counted(Count number, std::string_view noun, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", noun);
  if (plural.empty()) return fmt::format("{} {}s", grouped(number), noun);
  return fmt::format("{} {}", grouped(number), plural);
}

std::string percent(double share) {
  if (share == 0) return "0%";
  if (share == 1) return "100%";
  if (share > 0 && share < 0.001) return fmt::format("{:.2g}%", 100 * std::max(share, 1e-6));
  return fmt::format("{:.1f}%", 100 * (share < 1 ? std::min(share, 0.999) : share));
}

}  // namespace roughcut
