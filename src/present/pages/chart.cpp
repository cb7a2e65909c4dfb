#include "roughcut/present/pages/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "roughcut/present/format.hpp"

namespace roughcut::page {
namespace {

constexpr double left = 56;
constexpr double right = 418;
constexpr double top = 12;
constexpr double bottom = 236;
constexpr double most_ticks = 5;

double tenths(double number) {
  return std::round(10 * number) / 10;
}

// An axis and its ticks, stretched between two pixels.
class Scale {
 public:
  Scale(const Axis& axis, double from, double to) : axis_(axis), from_(from), to_(to) {
    axis.logarithmic ? tick_powers() : tick_evenly();
  }

  double operator()(double value) const {
    const double share = (warped(value) - warped(low_)) / (warped(high_) - warped(low_));
    return tenths(from_ + std::clamp(share, 0.0, 1.0) * (to_ - from_));
  }

  [[nodiscard]] Json json() const {
    Json ticks = Json::array();
    for (const double tick : ticks_)
      ticks.push_back({{"at", (*this)(tick)}, {"text", label(tick)}});
    return {{"title", axis_.title}, {"ticks", ticks}, {"middle", (from_ + to_) / 2}};
  }

 private:
  // The axis grows to end on ticks.
  void tick_evenly() {
    const double span = std::max(axis_.high - axis_.low, 1e-4);
    const double power = std::pow(10.0, std::floor(std::log10(span / most_ticks)));
    double step = 10 * power;
    for (const double multiple : {5.0, 2.0, 1.0}) {
      if (span / (multiple * power) <= most_ticks + 1e-9) step = multiple * power;
    }
    const auto first = std::llround(std::floor(axis_.low / step + 1e-9));
    const auto last = std::llround(std::ceil((axis_.low + span) / step - 1e-9));
    for (auto tick = first; tick <= last; ++tick) ticks_.push_back(double(tick) * step);
    low_ = ticks_.front();
    high_ = ticks_.back();
  }

  void tick_powers() {
    constexpr double margin = 1.2;
    low_ = axis_.low / margin;
    high_ = axis_.high * margin;
    const double decades = std::log10(high_ / low_);
    const int step = int(std::ceil(decades / most_ticks));
    for (int exponent = int(std::floor(std::log10(low_))); exponent <= std::log10(high_);
         exponent += step) {
      for (const double multiple : {1.0, 2.0, 5.0}) {
        const double tick = multiple * std::pow(10.0, exponent);
        if (tick >= low_ && tick <= high_ && (multiple == 1 || decades < 2.2))
          ticks_.push_back(tick);
      }
    }
  }

  [[nodiscard]] double warped(double value) const {
    return axis_.logarithmic ? std::log10(std::max(value, 1e-300)) : value;
  }
  [[nodiscard]] std::string label(double value) const {
    if (axis_.unit == Axis::Unit::share) return fmt::format("{:.6g}%", 100 * value);
    return value >= 1000 && value < 1e9 ? grouped(std::llround(value))
                                        : fmt::format("{:.6g}", value);
  }

  const Axis& axis_;
  double from_;
  double to_;
  double low_ = 0;
  double high_ = 1;
  std::vector<double> ticks_;
};

}  // namespace

void to_json(Json& json, const Chart& chart) {
  const Scale x(chart.x, left, right);
  const Scale y(chart.y, bottom, top);
  Json all_series = Json::array();
  for (const Series& series : chart.series) {
    std::string line;
    for (const Point& point : series.line) line += fmt::format("{},{} ", x(point.x), y(point.y));
    Json dots = Json::array();
    for (const Point& dot : series.dots) {
      dots.push_back(
          {{"x", x(dot.x)}, {"y", y(dot.y)}, {"r", tenths(dot.radius)}, {"tip", dot.tip}});
    }
    all_series.push_back({{"style", series.style},
                          {"name", clipped(series.name)},
                          {"line", line},
                          {"dots", std::move(dots)}});
  }
  Json zones = Json::array();
  for (const auto& [from, to] : chart.zones) {
    zones.push_back({{"x", x(from.x)},
                     {"y", y(to.y)},
                     {"width", tenths(x(to.x) - x(from.x))},
                     {"height", tenths(y(from.y) - y(to.y))}});
  }
  json = {{"description", chart.description},
          {"x", x.json()},
          {"y", y.json()},
          {"series", std::move(all_series)},
          {"zones", zones},
          {"left", left},
          {"right", right},
          {"bottom", bottom}};
}

}  // namespace roughcut::page
