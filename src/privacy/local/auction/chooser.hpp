#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "roughcut/privacy/local/tally.hpp"

namespace roughcut::local {

/// Copies that a group could take, and its profit on each.
struct Offer {
  float profit = 0;
  std::uint32_t copies = 0;
  std::uint32_t kind = 0;   ///< 0 if they have no bounded decision; otherwise one number for each.
  std::uint32_t place = 0;  ///< For the caller.
};

/// Chooses the most profitable copies that make a safe group, counting people only.
class Chooser {
 public:
  static constexpr float impossible = -std::numeric_limits<float>::infinity();

  Chooser(const Limits& limits, std::size_t kinds);

  /// Sorts the offers, best first, and returns the profit of the best choice.
  float choose(std::span<Offer> offers);
  /// The copies of each of the first offers in that choice. It takes none of the later ones.
  [[nodiscard]] std::span<const std::uint32_t> taken() const { return {taken_.data(), end_}; }
  /// That choice has more copies than it needs.
  [[nodiscard]] bool has_spare() const { return size_ > size_for(largest_kind_); }

 private:
  float fill(std::span<const Offer> offers, Count most_of_a_kind, Count size);
  float fill_capped(std::span<const Offer> offers, Count most_of_a_kind) {
    return fill(offers, most_of_a_kind, size_for(most_of_a_kind));
  }
  /// How many copies of the kind would be worth taking, if copies could be taken in part.
  [[nodiscard]] Count worthwhile_copies(std::span<const Offer> offers, std::uint32_t kind) const;
  [[nodiscard]] Count size_for(Count marked) const {
    return marked < std::ssize(sizes_) ? sizes_[marked] : limits_.size_for(marked);
  }

  Limits limits_;
  double room_per_diluent_;  ///< How many copies of a kind one other copy makes room for.
  Count most_among_k_;
  std::array<Count, 64> sizes_{};
  std::vector<Count> of_kind_;
  std::vector<std::uint32_t> taken_;
  std::size_t end_ = 0;
  Count size_ = 0;
  Count largest_kind_ = 0;  ///< The copies of `commonest_kind_`.
  std::uint32_t commonest_kind_ = 0;
};

}  // namespace roughcut::local
