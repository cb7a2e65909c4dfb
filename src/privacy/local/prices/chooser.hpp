#pragma once

#include <limits>
#include <span>
#include <vector>

#include "roughcut/privacy/local/prices/demand.hpp"

namespace roughcut::local {

/// Copies that a candidate could take, and the reduced cost of each: its cost less its price.
struct Option {
  float reduced = 0;
  std::uint32_t copies = 0;
  Code person = nobody;
  std::uint32_t place : 31 = 0;  ///< For the caller.
  std::uint32_t marked : 1 = 0;
};

/// Chooses the copies of least reduced cost that make a group under the rule.
class Chooser {
 public:
  static constexpr float impossible = std::numeric_limits<float>::infinity();

  explicit Chooser(const SizeRule& rule);

  /// Sorts the options, best first, and returns the reduced cost of the best choice.
  float choose(std::span<Option> options);
  /// The copies of each of the first options in that choice. It takes none of the later ones.
  [[nodiscard]] std::span<const std::uint32_t> taken() const { return {taken_.data(), end_}; }

 private:
  [[nodiscard]] bool fits(Count marked, Count size) const {
    return marked == 0 || Fraction{marked, size} <= rule_.bound;
  }
  void sort(std::span<Option> options);
  float fill(std::span<const Option> options, Count most_marked, Count size);
  float fill_capped(std::span<const Option> options, Count most_marked) {
    return fill(options, most_marked, rule_.size_for(most_marked));
  }
  /// How many marked copies would be worth taking, if copies could be taken in part.
  [[nodiscard]] Count worthwhile_marked(std::span<const Option> options) const;

  SizeRule rule_;
  std::vector<Option> unsorted_;
  std::vector<std::int32_t> keys_;
  std::vector<std::uint32_t> taken_;
  std::size_t end_ = 0;
  Count size_ = 0;
  Count marked_ = 0;
};

}  // namespace roughcut::local
