#include "roughcut/job/fraction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace roughcut {
namespace {

constexpr int most_decimals = 18;

std::optional<Count> whole_number(std::string_view text) {
  Count value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

Count power_of_ten(Count exponent) {
  Count power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

std::optional<Fraction> parse_decimal(std::string_view text) {
  Count decimals = 0;
  if (text.ends_with('%')) {
    text.remove_suffix(1);
    decimals = 2;
  }
  if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const auto exponent = whole_number(text.substr(mark + 1));
    if (!exponent || *exponent < -most_decimals || *exponent > most_decimals) return std::nullopt;
    decimals -= *exponent;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const auto point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    decimals += static_cast<Count>(digits.size() - point);
  }
  // A double's shortest spelling can run past what 64 bits hold; such digits are noise.
  for (; decimals > most_decimals && digits.size() > 1; --decimals) digits.pop_back();
  const auto numerator = whole_number(digits);
  if (!numerator || decimals < 0 || decimals > most_decimals) return std::nullopt;
  return Fraction{*numerator, power_of_ten(decimals)};
}

}  // namespace

std::optional<Fraction> Fraction::parse(std::string_view text) {
  std::optional<Fraction> share;
  if (const auto slash = text.find('/'); slash == std::string_view::npos) {
    share = parse_decimal(text);
  } else {
    const auto above = whole_number(text.substr(0, slash));
    const auto below = whole_number(text.substr(slash + 1));
    if (above && below && *below > 0) share = Fraction{*above, *below};
  }
  if (!share || share->numerator < 0 || share->numerator > share->denominator) return std::nullopt;
  const Count common = std::gcd(share->numerator, share->denominator);
  return Fraction{share->numerator / common, share->denominator / common};
}

std::string Fraction::text() const {
  if (numerator % denominator == 0) return std::to_string(numerator / denominator);
  for (int decimals = 1; decimals <= most_decimals; ++decimals) {
    const Count scale = power_of_ten(decimals);
    if (at_most_of(scale) == at_least_of(scale)) {
      return fmt::format("0.{:0{}}", at_most_of(scale), decimals);
    }
  }
  return fmt::format("{}/{}", numerator, denominator);
}

std::optional<Support> Support::parse(std::string_view text) {
  if (const auto rows = whole_number(text)) {
    return *rows < 0 ? std::nullopt : std::optional(Support{.rows = *rows});
  }
  const auto share = Fraction::parse(text);
  return share ? std::optional(Support{.share = share}) : std::nullopt;
}

Count Support::rows_of(Count total) const {
  return std::max<Count>(1, share ? share->at_least_of(total) : rows);
}

std::string Support::text() const {
  if (!share) return std::to_string(rows);
  return *share == Fraction{1, 1} ? "100%" : share->text();
}

}  // namespace roughcut
