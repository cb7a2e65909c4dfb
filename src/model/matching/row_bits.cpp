#include "roughcut/model/matching/row_bits.hpp"

#include "roughcut/search/instruction_sets.hpp"

// Highway compiles the rest of this file once for each instruction set.
#define HWY_TARGET_INCLUDE "roughcut/model/matching/row_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<Word, 8> words_tag;
using Words = hn::Vec<decltype(words_tag)>;

bool keep_rows(RowBits& rows, const RowBits& others, Word flip) {
  Words any = hn::Zero(words_tag);
  for (std::size_t word = 0; word < RowBits::word_count; word += hn::Lanes(words_tag)) {
    const Words other = hn::Xor(hn::Load(words_tag, &others.words[word]), hn::Set(words_tag, flip));
    const Words kept = hn::And(hn::Load(words_tag, &rows.words[word]), other);
    hn::Store(kept, words_tag, &rows.words[word]);
    any = hn::Or(any, kept);
  }
  return !hn::AllBits0(words_tag, any);
}

bool find_passing(const RowBits* sets, std::span<const Edge> checks, const RowBits& rows,
                  RowBits& passing) {
  // Twice that many vectors stay in registers.
  constexpr std::size_t at_once = 7;
  const std::size_t lanes = hn::Lanes(words_tag);
  Words any = hn::Zero(words_tag);
  for (std::size_t first = 0; first < RowBits::word_count; first += at_once * lanes) {
    const auto for_each_vector = [&](auto step) HWY_ATTR {
      HWY_UNROLL(7)
      for (std::size_t at = 0; at < at_once; ++at) step(at, first + at * lanes);
    };
    std::array<Words, at_once> kept;
    std::array<Words, at_once> parity;
    for_each_vector([&](std::size_t at, std::size_t word) HWY_ATTR {
      kept[at] = hn::Load(words_tag, &rows.words[word]);
      parity[at] = hn::Zero(words_tag);
    });
    for (const Edge edge : checks) {
      const Words goes_on = hn::Set(words_tag, Word{edge.ends_check} - 1);
      for_each_vector([&](std::size_t at, std::size_t word) HWY_ATTR {
        const Words so_far = hn::Xor(parity[at], hn::Load(words_tag, &sets[edge.set].words[word]));
        kept[at] = hn::And(kept[at], hn::Or(so_far, goes_on));
        parity[at] = hn::And(so_far, goes_on);
      });
    }
    for_each_vector([&](std::size_t at, std::size_t word) HWY_ATTR {
      hn::Store(kept[at], words_tag, &passing.words[word]);
      any = hn::Or(any, kept[at]);
    });
  }
  return !hn::AllBits0(words_tag, any);
}

void add_weight(const RowBits& rows, std::size_t words, Count weight, Count* sums) {
  constexpr hn::CappedTag<Count, 8> counts;
  for (std::size_t word = 0; word < words; ++word, sums += word_bits) {
    const Word inside = rows.words[word];
    if (inside == 0) continue;
    HWY_UNROLL(8)
    for (std::size_t bit = 0; bit < word_bits; bit += hn::Lanes(counts)) {
      const Word bits = inside >> bit;
      const auto mask = hn::LoadMaskBits(counts, reinterpret_cast<const std::uint8_t*>(&bits));
      const auto before = hn::LoadU(counts, sums + bit);
      hn::StoreU(hn::MaskedAddOr(before, mask, before, hn::Set(counts, weight)), counts,
                 sums + bit);
    }
  }
}

}  // namespace
}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {
namespace {

// NOLINTBEGIN(readability-identifier-naming): Highway names these tables.
HWY_EXPORT(keep_rows);
HWY_EXPORT(find_passing);
HWY_EXPORT(add_weight);
// NOLINTEND(readability-identifier-naming)

}  // namespace

bool RowBits::keep(const RowBits& others, Word flip) {
  return HWY_DYNAMIC_DISPATCH(keep_rows)(*this, others, flip);
}

bool find_passing(const RowBits* sets, std::span<const Edge> checks, const RowBits& rows,
                  RowBits& passing) {
  return HWY_DYNAMIC_DISPATCH(find_passing)(sets, checks, rows, passing);
}

void add_weight(const RowBits& rows, std::size_t words, Count weight, Count* sums) {
  HWY_DYNAMIC_DISPATCH(add_weight)(rows, words, weight, sums);
}

}  // namespace roughcut
#endif
