#include "roughcut/present/format.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/files/escape.hpp"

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

std::string listed(std::span<const std::string> names, std::size_t most, std::size_t total) {
  total = std::max(total, names.size());
  if (names.empty()) return "";
  if (total == 1) return names[0];
  if (total <= most + 1 && total == names.size()) {
    return fmt::format("{} and {}", fmt::join(names.first(total - 1), ", "), names.back());
  }
  names = names.first(std::min(most, names.size()));
  return fmt::format("{} and {} more", fmt::join(names, ", "),
                     grouped(static_cast<Count>(total - names.size())));
}

std::string paragraph(std::string_view text, std::string_view indent) {
  constexpr std::size_t width = 96;
  std::string rest = for_terminal(text);
  std::string lines;
  while (rest.size() > width) {
    const std::size_t space = rest.rfind(' ', width);
    if (space == std::string::npos || space <= rest.find_first_not_of(' ')) break;
    lines += rest.substr(0, space) + '\n';
    rest.replace(0, space + 1, indent);
  }
  return lines + rest + '\n';
}

}  // namespace roughcut
