#include "roughcut/privacy/local/auction/stock.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace roughcut::local {

Stock::Stock(const Market& market) : in_dispute_(market.lots.size(), 1) {
  for (const Lot& lot : market.lots) {
    shelves_.push_back({lot.copies, lot.price, scale_of(lot.price), lot.copies, lot.kind});
    histories_.push_back({.anchor = lot.price});
  }
}

void Stock::move_prices(std::uint32_t first_lot, std::uint32_t end_lot, std::int32_t round,
                        const Terms& terms, std::vector<Dispute>& disputes) {
  const std::uint8_t* const flags = in_dispute_.data();
  for (std::uint32_t lot = first_lot; lot < end_lot; ++lot) {
    const void* const next = std::memchr(flags + lot, 1, end_lot - lot);
    if (next == nullptr) return;
    lot = static_cast<std::uint32_t>(static_cast<const std::uint8_t*>(next) - flags);
    disputes.push_back(move_price(lot, round, terms));
  }
}

Dispute Stock::move_price(std::uint32_t lot, std::int32_t round, const Terms& terms) {
  // A lot that stays in dispute is far from its price, and moves faster each round.
  constexpr float haste = 0.15F;
  Shelf& shelf = shelves_[lot];
  History& history = histories_[lot];
  const std::int32_t direction = shelf.free > 0 ? 1 : -1;
  if (std::exchange(history.last_dispute, round) != round - 1 || history.streak * direction < 0) {
    history.streak = 0;
    history.was_free = 0;
    history.stiffness += terms.stiffening;
  }
  history.streak += direction;
  const float speed = static_cast<float>(direction) + haste * static_cast<float>(history.streak);
  const float change =
      std::min(terms.step * scale_of(shelf.price) * speed, history.ceiling - shelf.price);
  shelf.price += change;
  shelf.inertia = scale_of(shelf.price) * history.stiffness;

  const Count free = std::max<Count>(shelf.free, 0);
  const Count freed = std::max<Count>(free - std::exchange(history.was_free, free), 0);
  return {lot, direction,
          static_cast<float>(free) * change +
              static_cast<float>(2 * freed) * terms.inertia * shelf.inertia};
}

void Stock::set_ceilings() {
  for (std::size_t lot = 0; lot < shelves_.size(); ++lot) {
    histories_[lot].ceiling = shelves_[lot].price + 1.5F * scale_of(shelves_[lot].price);
  }
}

void Stock::anchor_prices(float follow, float pull) {
  for (std::size_t lot = 0; lot < shelves_.size(); ++lot) {
    float& price = shelves_[lot].price;
    float& anchor = histories_[lot].anchor;
    anchor += follow * (price - anchor);
    price += pull * (anchor - price);
  }
}

void Stock::publish(Market& market) const {
  for (std::size_t lot = 0; lot < shelves_.size(); ++lot) {
    market.lots[lot].price = histories_[lot].anchor;
  }
}

}  // namespace roughcut::local
