#include "roughcut/privacy/release/mean_column.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "roughcut/privacy/release/labels.hpp"

namespace roughcut {

SheetColumn mean_column(const Column& source, Kind stored_as, std::span<const double> means,
                        std::vector<Code> groups) {
  Column column{.name = source.name, .kind = source.kind};
  std::vector<double>& numbers = column.numbers;
  numbers.assign(means.begin(), means.end());
  std::erase_if(numbers, [](double mean) { return std::isnan(mean); });
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  const auto recorded = static_cast<Code>(numbers.size());

  std::vector<Code> code_of_group;
  code_of_group.reserve(means.size());
  for (const double mean : means) {
    code_of_group.push_back(
        std::isnan(mean)
            ? recorded
            : static_cast<Code>(std::ranges::lower_bound(numbers, mean) - numbers.begin()));
  }
  for (Code& cell : groups) cell = code_of_group[cell];

  // A mean that is also a value of the source is spelled as any other, or it would stand out.
  for (Code code = 0; code < recorded; ++code) {
    std::string text = column.label(code);
    if (column.kind == Kind::number) std::ranges::replace(text, '.', source.decimal_mark);
    if (source.unit == Unit::percent) text += '%';
    column.spellings.push_back(text);
  }
  numbers.push_back(std::numeric_limits<double>::quiet_NaN());
  column.spellings.push_back(source.missing ? source.spelling(*source.missing) : "");
  column.missing = recorded;
  column.values = recorded + 1;
  SheetColumn released = labelled_column(column, stored_as, own_labels(column), std::move(groups));
  released.declared_text = false;
  return released;
}

}  // namespace roughcut
