#pragma once

#include <string>
#include <vector>

#include "roughcut/present/pages/render.hpp"

namespace roughcut::page {

struct Axis {
  enum class Unit { share, number };

  std::string title;
  double low = 0;
  double high = 1;
  Unit unit = Unit::share;
  bool logarithmic = false;  ///< Then `low` is above 0.
};

struct Point {
  double x = 0;
  double y = 0;
  std::string tip;
  double radius = 3;  ///< In the chart's own units, of which it is 440 wide.
};

struct Series {
  /// A class in page.css. Series differ in dashes or fill as well as in colour.
  std::string style;
  std::string name;  ///< For the legend; empty to be left out of it.
  std::vector<Point> line;
  std::vector<Point> dots;
};

/// A shaded rectangle; it is cut off at the axes' ends.
struct Zone {
  Point from;
  Point to;
};

struct Chart {
  std::string description;  ///< For screen readers.
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Zone> zones;
};

/// Lays the chart out for chart.html.
void to_json(Json& json, const Chart& chart);

}  // namespace roughcut::page
