#include "roughcut/rough/sliced_rows.hpp"

#include <algorithm>

namespace roughcut {

SlicedRows::SlicedRows(const DecisionTable& table, Job& job) : words_(set_words(table.width())) {
  constexpr std::size_t rows_per_task = 2048;
  Code most_values = 1;
  for (const Code values : table.values) most_values = std::max(most_values, values);
  stride_ = words_ * std::bit_width(most_values - 1);
  job.require_memory(table.rows() * stride_ * sizeof(std::uint64_t));
  bits_.resize(table.rows() * stride_);

  job.parallel_chunks(table.rows(), rows_per_task, [&](const Chunk& chunk) {
    const std::size_t end = chunk.end;
    const std::size_t stride = stride_;
    for (std::size_t column = 0; column < table.width(); ++column) {
      const Code* codes = table.codes[column].data();
      for (std::size_t bit = std::bit_width(table.values[column] - 1); bit-- > 0;) {
        std::uint64_t* slice = bits_.data() + bit * words_ + column / 64;
        for (std::size_t row = chunk.begin; row < end; ++row) {
          slice[row * stride] |= std::uint64_t{codes[row] >> bit & 1} << column % 64;
        }
      }
    }
  });
}

}  // namespace roughcut
