#include "roughcut/model/learners/literal_search.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace roughcut::learners {
namespace {

// A usual size, not this machine's: effort must be the same everywhere.
constexpr std::size_t cache_bytes = std::size_t{32} << 20;

// What a set of `inside` bins costs beyond the price of any literal.
double set_price(const Attribute& attribute, std::size_t inside, const Merit& merit) {
  const auto named = double(attribute.named_values(inside));
  return merit.value_price * (named - 1) + merit.choice_price * named * attribute.doublings;
}

}  // namespace

// The best literal so far, as attributes are offered one by one.
template <Merit::Form form>
class LiteralSearch::Scan {
 public:
  Scan(const LiteralSearch& search, const Merit& merit, double bar, bool allow_unless)
      : search_(search),
        merit_(merit),
        whole_(search.tally(0)),
        needed_(bar + merit.literal_price),
        allow_unless_(allow_unless) {}

  std::optional<Found> run() {
    for (const std::uint32_t index : search_.chosen_) {
      index_ = index;
      first_ = search_.sample_.first_bitmap(index);
      const Attribute& attribute = search_.sample_.attributes()[index];
      if (attribute.form == Attribute::Form::nodes) {
        for (const auto& group : attribute.groups) {
          offer(group.bins, search_.tally(index, group.bins), 0);
        }
      } else if (attribute.form == Attribute::Form::ranges) {
        offer_bounds(attribute);
      } else if (attribute.complete && attribute.bins <= 3) {
        offer_single_values(attribute);
      } else {
        offer_sets(attribute);
      }
    }
    if (best_.bins == 0) return std::nullopt;
    return Found{best_, needed_ - merit_.literal_price};
  }

 private:
  // Merit::of(tally) > bar, without its division.
  [[nodiscard]] bool exceeds(Tally tally, double bar) const {
    const double surplus = tally.pro - merit_.strictness * tally.con;
    if constexpr (form == Merit::Form::profit) return surplus > bar;
    const double size = form == Merit::Form::purity ? std::abs(surplus) : surplus;
    return surplus * size > bar * (tally.pro + tally.con + merit_.damping);
  }

  // "Unless any but" is a double negative.
  [[nodiscard]] bool reads_badly_as_block(Bins bins) const {
    const Attribute& attribute = search_.sample_.attributes()[index_];
    const auto inside = static_cast<std::size_t>(std::popcount(bins));
    return merit_.block_price > 0 && attribute.form == Attribute::Form::values &&
           attribute.named_values(inside) != inside;
  }

  void offer(Bins bins, Tally inside, double extra_price) {
    const auto take = [&](Tally kept, bool unless) {
      const double worth = merit_.of(kept) - extra_price - (unless ? merit_.block_price : 0);
      if (worth <= needed_ || (unless && reads_badly_as_block(bins))) return;
      needed_ = worth;
      best_ = {index_, bins, unless};
    };
    if (exceeds(inside, needed_ + extra_price)) [[unlikely]] {
      take(inside, false);
    }
    if (allow_unless_ && exceeds(whole_ - inside, needed_ + extra_price)) [[unlikely]] {
      take(whole_ - inside, true);
    }
  }

  [[nodiscard]] Tally known(const Attribute& attribute) const {
    const auto sum = [&](const std::vector<Mass>& masses) {
      return double(std::reduce(&masses[first_], &masses[first_] + attribute.bins));
    };
    return {sum(search_.pro_), sum(search_.con_)};
  }

  void offer_bounds(const Attribute& attribute) {
    const Tally all = known(attribute);
    Tally below;
    for (std::size_t bin = 0; bin + 1 < attribute.bins; ++bin) {
      below = below + search_.tally(first_ + bin);
      offer(bins_below(bin + 1), below, 0);
      offer(attribute.all_bins() & ~bins_below(bin + 1), all - below, 0);
    }
  }

  void offer_single_values(const Attribute& attribute) {
    for (std::size_t bin = 0; bin < attribute.bins; ++bin) {
      offer(Bins{1} << bin, search_.tally(first_ + bin), 0);
    }
    if (attribute.bins == 2) return;
    const Tally all = known(attribute);
    for (std::size_t bin = 0; bin < attribute.bins; ++bin) {
      offer(attribute.all_bins() ^ Bins{1} << bin, all - search_.tally(first_ + bin),
            merit_.value_price);
    }
  }

  // Values are ranked by their share of pro. The share is drawn towards the whole's, so that a rare
  // value does not take a place that a common one would use better.
  void offer_sets(const Attribute& attribute) {
    const Tally all = known(attribute);
    const double usual = whole_.pro / (whole_.pro + whole_.con);
    const double doubt = merit_.damping + merit_.value_price;
    std::array<std::uint32_t, most_bins> ranked;
    std::size_t count = 0;
    for (std::uint32_t bin = 0; bin < attribute.bins; ++bin) {
      const Tally own = search_.tally(first_ + bin);
      if (own.pro + own.con == 0) continue;
      const double share = (own.pro + doubt * usual) / (own.pro + own.con + doubt);
      ranked[count++] = static_cast<std::uint32_t>(share * 0x1p24) << 6 | bin;
    }
    std::sort(ranked.begin(), ranked.begin() + count);
    const std::size_t most =
        std::min({count, most_named_values, attribute.complete ? attribute.bins / 2 : count});
    for (const bool from_top : {true, false}) {
      Bins bins = 0;
      Tally inside;
      for (std::size_t taken = 0; taken < most; ++taken) {
        const std::uint32_t bin = ranked[from_top ? count - 1 - taken : taken] & 63;
        bins |= Bins{1} << bin;
        inside = inside + search_.tally(first_ + bin);
        offer(bins, inside, set_price(attribute, taken + 1, merit_));
        const std::size_t others = attribute.bins - taken - 1;
        if (attribute.complete && attribute.named_values(others) <= most_named_values) {
          offer(attribute.all_bins() ^ bins, all - inside, set_price(attribute, others, merit_));
        }
      }
    }
  }

  const LiteralSearch& search_;
  const Merit merit_;
  const Tally whole_;
  double needed_;
  const bool allow_unless_;
  std::uint32_t index_ = 0;
  std::size_t first_ = 0;
  Literal best_;
};

LiteralSearch::LiteralSearch(const Sample& sample)
    : sample_(sample),
      pro_(sample.tiles() * Tile::width),
      con_(pro_.size()),
      chosen_(sample.attributes().size()) {
  std::iota(chosen_.begin(), chosen_.end(), 0);
}

Tally LiteralSearch::weigh(const Evidence& evidence) {
  for (std::size_t tile = 0; tile < sample_.tiles(); ++tile) {
    weigh_tile(sample_.tile(tile), evidence.pro, &pro_[tile * Tile::width]);
    weigh_tile(sample_.tile(tile), evidence.con, &con_[tile * Tile::width]);
  }
  const std::size_t words = evidence.pro.size() + evidence.con.size();
  const bool cached = sample_.tiles() * sample_.words() * sizeof(Tile) <= cache_bytes;
  effort_ += 300 + 3 * sample_.words() + ((cached ? 2 : 6) * words + 150) * sample_.tiles();
  return tally(0);
}

std::optional<LiteralSearch::Found> LiteralSearch::best(const Merit& merit, double bar,
                                                        bool allow_unless) {
  using enum Merit::Form;
  if (merit.form == profit) return Scan<profit>(*this, merit, bar, allow_unless).run();
  if (merit.form == purity) return Scan<purity>(*this, merit, bar, allow_unless).run();
  return Scan<contrast>(*this, merit, bar, allow_unless).run();
}

double LiteralSearch::worth(const Literal& literal, const Merit& merit) const {
  const Tally inside = tally(literal.attribute, literal.bins);
  return merit.of(literal.unless ? tally(0) - inside : inside) - price(literal, merit);
}

double LiteralSearch::price(const Literal& literal, const Merit& merit) const {
  const Attribute& attribute = sample_.attributes()[literal.attribute];
  return merit.literal_price + (literal.unless ? merit.block_price : 0) +
         set_price(attribute, std::popcount(literal.bins), merit);
}

void LiteralSearch::choose_attributes(double share, Random& random) {
  chosen_.clear();
  for (std::uint32_t index = 0; index < sample_.attributes().size(); ++index) {
    if (random.chance(share)) chosen_.push_back(index);
  }
}

Tally LiteralSearch::tally(std::size_t attribute, Bins bins) const {
  Tally sum;
  for (; bins != 0; bins &= bins - 1) {
    sum = sum + tally(sample_.first_bitmap(attribute) + std::countr_zero(bins));
  }
  return sum;
}

}  // namespace roughcut::learners
