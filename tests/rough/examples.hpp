#pragma once

#include <random>
#include <string>
#include <vector>

#include "reference/walk.hpp"
#include "roughcut/rough/column_sets.hpp"
#include "roughcut/rules/question.hpp"

namespace roughcut {

/// Decisions follow the first and last columns, but for `noise` rows in a hundred.
inline reference::Examples random_examples(std::mt19937& random, std::size_t rows,
                                           std::size_t width, unsigned noise,
                                           unsigned fewest_values = 1) {
  std::vector<unsigned> values(width);
  for (unsigned& count : values) count = fewest_values + random() % 3;
  const unsigned decisions = 2 + random() % 2;
  reference::Examples examples(rows);
  for (reference::Example& row : examples) {
    for (const unsigned count : values) row.values.push_back(int(random() % count));
    const unsigned usual = width == 0 ? 0 : row.values.front() + row.values.back();
    row.decision = int((random() % 100 < noise ? random() : usual) % decisions);
    row.weight = Count(1 + random() % 3);
  }
  return examples;
}

/// The columns are c0, c1, ..., the decision d and the weight n.
inline Dataset dataset_of(const reference::Examples& examples) {
  std::vector<std::string> header;
  header.reserve(examples[0].values.size() + 2);
  for (std::size_t column = 0; column < examples[0].values.size(); ++column) {
    header.push_back(std::string("c").append(std::to_string(column)));
  }
  header.insert(header.end(), {"d", "n"});
  std::vector<std::vector<std::string>> rows;
  for (const reference::Example& example : examples) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const int value : example.values) row.push_back(std::to_string(value));
    row.insert(row.end(), {std::to_string(example.decision), std::to_string(example.weight)});
  }
  return {make_sheet(header, rows)};
}

inline QuestionOptions about_d(const std::string& target = "d") {
  return {{target}, {.weight = "n", .nominal = {"all"}}};
}

inline reference::Mask mask_of(const Columns& columns) {
  return static_cast<reference::Mask>(set_of(columns, 32)[0]);
}

inline std::set<reference::Mask> masks_of(const std::vector<Columns>& sets) {
  std::set<reference::Mask> masks;
  for (const Columns& columns : sets) masks.insert(mask_of(columns));
  return masks;
}

}  // namespace roughcut
