#pragma once

#include <ranges>
#include <utility>
#include <vector>

#include "roughcut/privacy/local/auction/roster.hpp"
#include "roughcut/privacy/local/auction/stock.hpp"

namespace roughcut::local {

/// What tuples held, and how their lots stood, before they bid.
class Journal {
 public:
  Journal(Stock& stock, Roster& roster) : stock_(stock), roster_(roster) {}

  void note(std::uint32_t tuple) {
    for (const auto& [noted, profit] : tuples_) {
      if (noted == tuple) return;
    }
    tuples_.emplace_back(tuple, roster_.profits[tuple]);
    for (Tuples::Entry& entry : roster_.tuples[tuple]) {
      lines_.push_back({&entry, entry.taken, stock_[entry.lot]});
    }
  }

  template <typename Visit>
  void for_each_lot(const Visit& visit) const {
    for (const Line& line : lines_) visit(line.entry->lot);
  }
  [[nodiscard]] float added_cost() const {
    float cost = 0;
    for (const Line& line : lines_) {
      cost += line.entry->cost *
              (static_cast<float>(line.entry->taken) - static_cast<float>(line.taken));
    }
    return cost;
  }

  void undo() {
    for (const auto& [tuple, profit] : tuples_) roster_.profits[tuple] = profit;
    for (const Line& line : std::views::reverse(lines_)) {
      line.entry->taken = line.taken;
      stock_[line.entry->lot] = line.shelf;
      stock_.recount(line.entry->lot);
    }
    clear();
  }
  void clear() {
    tuples_.clear();
    lines_.clear();
  }

 private:
  struct Line {
    Tuples::Entry* entry;
    std::uint32_t taken;
    Shelf shelf;
  };

  Stock& stock_;
  Roster& roster_;
  std::vector<std::pair<std::uint32_t, float>> tuples_;
  std::vector<Line> lines_;
};

}  // namespace roughcut::local
