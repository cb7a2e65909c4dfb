#include "roughcut/rough/rule_homes.hpp"

#include <algorithm>

#include "roughcut/rough/sliced_rows.hpp"

namespace roughcut {
namespace {

class Agreement {
 public:
  Agreement(const DecisionTable& table, std::span<const Item> first_items, Job& job)
      : table_(table), first_items_(first_items), sliced_(table, job) {
    for (std::uint32_t column = 0; column < table.width(); ++column) {
      columns_.resize(first_items[column] + table.values[column], column);
      rows_with_.resize(columns_.size());
      for (Row row = 0; row < table.rows(); ++row) {
        rows_with_[first_items[column] + table.codes[column][row]].push_back(row);
      }
    }
  }

  // The columns on which all the rows that match `items` agree.
  [[nodiscard]] Columns columns(std::span<const Item> items) const {
    ColumnSet agreed(sliced_.words());
    if (items.empty()) {
      for (std::size_t column = 0; column < table_.width(); ++column) {
        const std::vector<Row>& like_first =
            rows_with_[first_items_[column] + table_.codes[column][0]];
        if (like_first.size() == table_.rows()) flip_column(agreed, column);
      }
      return columns_of(agreed);
    }
    const Item rarest =
        std::ranges::min(items, {}, [&](Item item) { return rows_with_[item].size(); });
    const auto matches = [&](Row row) {
      return std::ranges::all_of(items, [&](Item item) {
        return table_.codes[columns_[item]][row] == item - first_items_[columns_[item]];
      });
    };
    ColumnSet tested(sliced_.words());
    for (const Item item : items) flip_column(tested, columns_[item]);
    agreed = set_of(all_columns(table_.width()), table_.width());

    const std::vector<Row>& rows = rows_with_[rarest];
    auto row = std::ranges::find_if(rows, matches);
    const std::uint64_t* first = sliced_[*row];
    for (; row != rows.end(); ++row) {
      std::uint64_t mismatch = 0;
      for (std::size_t word = 0; word < tested.size(); ++word) {
        mismatch |= sliced_.difference(first, sliced_[*row], word) & tested[word];
      }
      if (mismatch != 0) continue;
      for (std::size_t word = 0; word < tested.size(); ++word) {
        agreed[word] &= ~sliced_.difference(first, sliced_[*row], word);
      }
      if (agreed == tested) break;
    }
    return columns_of(agreed);
  }

 private:
  const DecisionTable& table_;
  std::span<const Item> first_items_;
  SlicedRows sliced_;
  Columns columns_;                          // For each item.
  std::vector<std::vector<Row>> rows_with_;  // For each item.
};

}  // namespace

std::vector<std::size_t> rule_homes(const RuleList& rules, std::span<const Item> first_items,
                                    const DecisionTable& table,
                                    std::span<const Projection> projections, Job& job) {
  constexpr std::size_t rules_per_task = 256;
  const Agreement agreement(table, first_items, job);
  std::vector<std::size_t> homes(rules.size());
  job.parallel_chunks(rules.size(), rules_per_task, [&](const Chunk& chunk) {
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      job.check();
      const RuleView rule = rules[index];
      if (rule.count == rule.covered) continue;
      homes[index] = find_projection(projections, agreement.columns(rule.items));
    }
  });
  return homes;
}

}  // namespace roughcut
