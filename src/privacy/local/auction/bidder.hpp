#pragma once

#include <optional>
#include <vector>

#include "roughcut/privacy/local/auction/chooser.hpp"
#include "roughcut/privacy/local/auction/journal.hpp"

namespace roughcut::local {

/// Bids for one tuple after another.
///
/// A tuple takes the safe group whose prices exceed its cost by the most. Often the better of two
/// tuples differs from the one that is open in just a lot or two. To bid for the rest against that
/// *rival* would cost a fine on each, so it may instead *take over*: the rival closes in the same
/// step, if that adds to their joint profit.
class Bidder {
 public:
  /// A journal is told of each tuple before it changes.
  Bidder(const Market& market, Stock& stock, Roster& roster, Journal* journal = nullptr);

  /// Lets the tuple open, change or close. Returns false, and does nothing, if it would take over
  /// from a tuple at or after `first_foreign`, whose lots other threads have. If the tuple's profit
  /// falls, `disputes`, if given, gets one for those that might take it over.
  bool consider(std::uint32_t tuple, const Terms& terms, std::uint32_t first_foreign,
                std::vector<Dispute>* disputes);

  /// Opens a closed tuple if it loses no more than `most_loss`, and says so. It then stays open
  /// until the next call.
  bool force_open(std::uint32_t tuple, const Terms& terms, std::uint32_t first_foreign,
                  float most_loss);

  /// How many times tuples have looked at a lot.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  /// Upper bounds on a closed tuple's profit.
  struct Prospect {
    float alone;
    float by_takeover;
    std::uint32_t rival;
  };

  [[nodiscard]] bool dilutes(std::span<const Tuples::Entry> entries) const;
  [[nodiscard]] float inertia_of(std::span<const Tuples::Entry> entries, const Terms& terms) const;
  Prospect look(std::uint32_t tuple, const Terms& terms);
  float bid(std::uint32_t tuple, const Terms& terms, float to_beat);
  float take_over(std::uint32_t tuple, std::uint32_t rival, const Terms& terms);

  Stock& stock_;
  Roster& roster_;
  Journal* journal_;
  std::optional<std::uint32_t> forced_;
  float subsidy_ = 0;  ///< Of that tuple.
  float k_;
  float dilution_;  ///< The share of a diluting group that lies beyond k.
  Chooser chooser_;
  std::vector<Offer> offers_;
  std::size_t work_ = 0;
};

}  // namespace roughcut::local
