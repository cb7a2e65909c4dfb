#pragma once

#include <optional>
#include <vector>

#include "roughcut/job/random.hpp"
#include "roughcut/model/learners/evidence.hpp"

namespace roughcut::learners {

/// Finds the best literal to add to a rule. One pass over the evidence weighs every bin; running
/// sums then give every bound, and sorting the values by purity gives the best sets (Fisher, 1958).
class LiteralSearch {
 public:
  struct Found {
    Literal literal;
    double worth = 0;  ///< The merit of what it keeps, less its price.
  };

  explicit LiteralSearch(const Sample& sample);

  /// Reads the evidence for the calls that follow, and returns its tally.
  Tally weigh(const Evidence& evidence);
  /// The best literal that is worth more than `bar`.
  [[nodiscard]] std::optional<Found> best(const Merit& merit, double bar, bool allow_unless);
  [[nodiscard]] double worth(const Literal& literal, const Merit& merit) const;
  [[nodiscard]] double price(const Literal& literal, const Merit& merit) const;

  /// From now on, `best` passes over the attributes that are not chosen, each with this chance.
  void choose_attributes(double share, Random& random);
  /// A measure of the time spent so far, which is the same on every machine: about nanoseconds.
  [[nodiscard]] std::uint64_t effort() const { return effort_; }

 private:
  template <Merit::Form form>
  class Scan;

  [[nodiscard]] Tally tally(std::size_t bitmap) const {
    return {double(pro_[bitmap]), double(con_[bitmap])};
  }
  [[nodiscard]] Tally tally(std::size_t attribute, Bins bins) const;

  const Sample& sample_;
  std::vector<Mass> pro_;
  std::vector<Mass> con_;
  std::vector<std::uint32_t> chosen_;
  std::uint64_t effort_ = 0;
};

}  // namespace roughcut::learners
