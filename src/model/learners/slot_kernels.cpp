#include "roughcut/model/learners/slot_kernels.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "roughcut/search/bits.hpp"

// Highway compiles the rest of this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#define HWY_TARGET_INCLUDE "roughcut/model/learners/slot_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::learners::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<Word, 8> words_tag;
using Words = hn::Vec<decltype(words_tag)>;

struct WholeVector {
  std::size_t at;
  [[nodiscard]] HWY_INLINE Words of(const Word* words) const {
    return hn::LoadU(words_tag, words + at);
  }
  HWY_INLINE void store(Words vector, Word* words) const {
    hn::StoreU(vector, words_tag, words + at);
  }
};

struct LastWords {
  std::size_t at;
  std::size_t count;
  [[nodiscard]] HWY_INLINE Words of(const Word* words) const {
    return hn::LoadN(words_tag, words + at, count);
  }
  HWY_INLINE void store(Words vector, Word* words) const {
    hn::StoreN(vector, words_tag, words + at, count);
  }
};

template <typename Step>
HWY_INLINE void for_each_part(std::size_t begin, std::size_t end, Step step) {
  for (; begin + hn::Lanes(words_tag) <= end; begin += hn::Lanes(words_tag)) {
    step(WholeVector{begin});
  }
  if (begin < end) step(LastWords{begin, end - begin});
}

HWY_INLINE Words weighed(Words bits, Words weights) {
  constexpr hn::Repartition<std::uint32_t, decltype(words_tag)> halves;
  return hn::MulEven(hn::BitCast(halves, hn::PopulationCount(bits)), hn::BitCast(halves, weights));
}

void keep_by_parity(std::span<const Word> slots, std::span<const Word* const> edges, bool even,
                    Word* out) {
  const Words flip = hn::Set(words_tag, even ? ~Word{0} : 0);
  const auto keep = [&](auto parity) HWY_ATTR {
    for_each_part(0, slots.size(), [=](auto part) HWY_ATTR {
      part.store(hn::And(part.of(slots.data()), hn::Xor(flip, parity(part))), out);
    });
  };
  const Word* first = edges.front();
  const Word* last = edges.back();
  if (edges.size() == 1) return keep([=](auto part) HWY_ATTR { return part.of(first); });
  if (edges.size() == 2) {
    return keep([=](auto part) HWY_ATTR { return hn::Xor(part.of(first), part.of(last)); });
  }
  keep([=](auto part) HWY_ATTR {
    Words parity = hn::Zero(words_tag);
    for (const Word* edge : edges) parity = hn::Xor(parity, part.of(edge));
    return parity;
  });
}

Mass weigh_both(const Word* a, const Word* b, std::span<const std::uint64_t> weights) {
  Words sum = hn::Zero(words_tag);
  for_each_part(0, weights.size(), [&](auto part) HWY_ATTR {
    sum = hn::Add(sum, weighed(hn::And(part.of(a), part.of(b)), part.of(weights.data())));
  });
  return static_cast<Mass>(hn::ReduceSum(words_tag, sum));
}

void count_differences(std::span<const Word> sketch, std::span<const Word> others, Count* counts) {
  for (std::size_t first = 0; first < others.size(); first += sketch.size()) {
    Words sum = hn::Zero(words_tag);
    for_each_part(0, sketch.size(), [&](auto part) HWY_ATTR {
      sum = hn::Add(sum,
                    hn::PopulationCount(hn::Xor(part.of(sketch.data()), part.of(&others[first]))));
    });
    *counts++ = static_cast<Count>(hn::ReduceSum(words_tag, sum));
  }
}

std::uint32_t* list_occupied(const Word* slots, std::size_t begin, std::size_t end,
                             std::uint32_t* list) {
  constexpr hn::Rebind<std::uint32_t, decltype(words_tag)> places;
  for_each_part(begin, end, [&](auto part) HWY_ATTR {
    const auto occupied = hn::Ne(part.of(slots), hn::Zero(words_tag));
    const Words numbers = hn::Compress(hn::Iota(words_tag, part.at), occupied);
    hn::StoreU(hn::TruncateTo(places, numbers), places, list);
    list += hn::CountTrue(words_tag, occupied);
  });
  return list;
}

Measure measure(const SlotWords& words) {
  Measure sum;
  for (const std::uint32_t place : words.places) {
    const std::size_t count = hwy::PopCount(words.slots[place]);
    sum.slots += static_cast<Count>(count);
    sum.mass += static_cast<Mass>(count * words.weights[place]);
  }
  return sum;
}

void list_slots(const SlotWords& words, const std::uint32_t* list_of_word, std::uint32_t** ends) {
  const Word* all = words.slots;
  for (const std::uint32_t place : words.places) {
    const Word slots = all[place];
    std::uint32_t* list = ends[list_of_word[place]];
    ends[list_of_word[place]] += hwy::PopCount(slots);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
    // One instruction lists a word's bits, and most words have few.
    constexpr hn::FixedTag<std::uint8_t, word_bits> bytes;
    constexpr hn::FixedTag<std::uint32_t, 16> numbers;
    constexpr hn::Rebind<std::uint8_t, decltype(numbers)> quarter;
    const auto bits =
        hn::CompressBits(hn::Iota(bytes, 0), reinterpret_cast<const std::uint8_t*>(&slots));
    const auto store = [&](auto some, std::uint32_t* to) HWY_ATTR {
      const auto offsets = hn::PromoteTo(numbers, hn::ResizeBitCast(quarter, some));
      hn::StoreU(hn::Add(offsets, hn::Set(numbers, place * word_bits)), numbers, to);
    };
    store(bits, list);
    if (hwy::PopCount(slots) <= 16) continue;
    store(hn::SlideDownBlocks<1>(bytes, bits), list + 16);
    store(hn::SlideDownBlocks<2>(bytes, bits), list + 32);
    store(hn::SlideDownBlocks<3>(bytes, bits), list + 48);
#else
    for_each_bit(slots, [&](std::size_t bit) { *list++ = place * word_bits + bit; });
#endif
  }
}

void weigh_tile(const Tile* tiles, const SlotWords& words, Mass* sums) {
  const std::size_t lanes = hn::Lanes(words_tag);
  for (std::size_t first = 0; first < Tile::width; first += 4 * lanes) {
    Words sum0 = hn::Zero(words_tag);
    Words sum1 = sum0;
    Words sum2 = sum0;
    Words sum3 = sum0;
    for (const std::uint32_t place : words.places) {
      const Word* bitmaps = tiles[place].words.data() + first;
      const Words slots = hn::Set(words_tag, words.slots[place]);
      const Words weight = hn::Set(words_tag, words.weights[place]);
      const auto part = [&](std::size_t vector) HWY_ATTR {
        return weighed(hn::And(slots, hn::Load(words_tag, bitmaps + vector * lanes)), weight);
      };
      sum0 = hn::Add(sum0, part(0));
      sum1 = hn::Add(sum1, part(1));
      sum2 = hn::Add(sum2, part(2));
      sum3 = hn::Add(sum3, part(3));
    }
    Word* out = reinterpret_cast<Word*>(sums + first);
    hn::StoreU(sum0, words_tag, out);
    hn::StoreU(sum1, words_tag, out + lanes);
    hn::StoreU(sum2, words_tag, out + 2 * lanes);
    hn::StoreU(sum3, words_tag, out + 3 * lanes);
  }
}

// A positional population count by carry-save adders (Klarqvist, Mula and Lemire, 2021): each bit
// of `ones`, `twos` and `fours` is a digit of one bitmap's count, and only eights reach the bytes.
// It also fetches the strips of the slots that come next.
HWY_INLINE void count_strips(const Strip* strips, std::size_t stride,
                             std::span<const std::uint32_t> slots,
                             std::span<const std::uint32_t> ahead, std::uint8_t* counts) {
  constexpr std::size_t strip_bytes = sizeof(Strip);
  constexpr hn::CappedTag<std::uint8_t, strip_bytes> bytes;
  using Bytes = hn::Vec<decltype(bytes)>;
  const auto carry_of = [](Bytes& digit, Bytes a, Bytes b) HWY_ATTR {
    const Bytes odd = hn::Xor(a, b);
    const Bytes carry = hn::BitwiseIfThenElse(odd, digit, a);
    digit = hn::Xor(digit, odd);
    return carry;
  };
  for (std::size_t first = 0; first < strip_bytes; first += hn::Lanes(bytes)) {
    std::array<Bytes, 8> of_bit;
    of_bit.fill(hn::Zero(bytes));
    const auto add = [&](Bytes digit, std::uint8_t worth) HWY_ATTR {
      HWY_UNROLL(8)
      for (std::size_t bit = 0; bit < 8; ++bit) {
        of_bit[bit] = hn::MaskedAddOr(of_bit[bit], hn::TestBit(digit, hn::Set(bytes, 1U << bit)),
                                      of_bit[bit], hn::Set(bytes, worth));
      }
    };
    Bytes ones = hn::Zero(bytes);
    Bytes twos = ones;
    Bytes fours = ones;
    const auto two = [&](std::size_t at) HWY_ATTR {
      return carry_of(ones, hn::Load(bytes, &strips[slots[at] * stride].bytes[first]),
                      hn::Load(bytes, &strips[slots[at + 1] * stride].bytes[first]));
    };
    const auto four = [&](std::size_t at) HWY_ATTR { return carry_of(twos, two(at), two(at + 2)); };
    for (std::size_t at = 0; at < slots.size(); at += strips_at_once) {
      if (at < ahead.size()) {
        for (const std::uint32_t slot : ahead.subspan(at, strips_at_once)) {
          hwy::Prefetch(&strips[slot * stride]);
        }
      }
      add(carry_of(fours, four(at), four(at + 4)), 8);
    }
    add(fours, 4);
    add(twos, 2);
    add(ones, 1);
    HWY_UNROLL(8)
    for (std::size_t bit = 0; bit < 8; ++bit) {
      hn::Store(of_bit[bit], bytes, counts + bit * strip_bytes + first);
    }
  }
}

HWY_FLATTEN void add_strips(const Strip* strips, std::span<const std::uint32_t> slots,
                            std::int32_t weight, std::span<Mass> sums) {
  constexpr std::size_t most_in_a_byte = 255 / strips_at_once * strips_at_once;
  constexpr hn::CappedTag<Mass, 8> masses;
  constexpr hn::Rebind<std::uint8_t, decltype(masses)> bytes;
  constexpr hn::Repartition<std::int32_t, decltype(masses)> halves;
  const std::size_t stride = Strip::needed_for(sums.size());
  alignas(64) std::array<std::uint8_t, Strip::width> counts;
  for (std::size_t done = 0; done < slots.size(); done += most_in_a_byte) {
    const auto some = slots.subspan(done, std::min(most_in_a_byte, slots.size() - done));
    for (std::size_t strip = 0; strip < stride; ++strip) {
      count_strips(strips + strip, stride, some, slots.subspan(done + some.size()), counts.data());
      Mass* out = &sums[strip * Strip::width];
      const std::size_t size = std::min(Strip::width, sums.size() - strip * Strip::width);
      for (std::size_t at = 0; at < size; at += hn::Lanes(masses)) {
        const auto count = hn::PromoteTo(masses, hn::Load(bytes, &counts[at]));
        const auto mass = hn::MulEven(hn::BitCast(halves, count), hn::Set(halves, weight));
        hn::StoreU(hn::Add(hn::LoadU(masses, out + at), mass), masses, out + at);
      }
    }
  }
}

}  // namespace
}  // namespace roughcut::learners::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut::learners {
namespace {

// NOLINTBEGIN(readability-identifier-naming): Highway names these tables.
HWY_EXPORT(keep_by_parity);
HWY_EXPORT(weigh_both);
HWY_EXPORT(count_differences);
HWY_EXPORT(list_occupied);
HWY_EXPORT(measure);
HWY_EXPORT(list_slots);
HWY_EXPORT(weigh_tile);
HWY_EXPORT(add_strips);
// NOLINTEND(readability-identifier-naming)

}  // namespace

void keep_by_parity(std::span<const Word> slots, std::span<const Word* const> edges, bool even,
                    Word* out) {
  HWY_DYNAMIC_DISPATCH(keep_by_parity)(slots, edges, even, out);
}

Mass weigh_both(const Word* a, const Word* b, std::span<const std::uint64_t> weights) {
  return HWY_DYNAMIC_DISPATCH(weigh_both)(a, b, weights);
}

void count_differences(std::span<const Word> sketch, std::span<const Word> others, Count* counts) {
  HWY_DYNAMIC_DISPATCH(count_differences)(sketch, others, counts);
}

std::uint32_t* list_occupied(const Word* slots, std::size_t begin, std::size_t end,
                             std::uint32_t* list) {
  return HWY_DYNAMIC_DISPATCH(list_occupied)(slots, begin, end, list);
}

Measure measure(const SlotWords& words) {
  return HWY_DYNAMIC_DISPATCH(measure)(words);
}

void list_slots(const SlotWords& words, const std::uint32_t* list_of_word, std::uint32_t** ends) {
  HWY_DYNAMIC_DISPATCH(list_slots)(words, list_of_word, ends);
}

void weigh_tile(const Tile* tiles, const SlotWords& words, Mass* sums) {
  HWY_DYNAMIC_DISPATCH(weigh_tile)(tiles, words, sums);
}

void add_strips(const Strip* strips, std::span<const std::uint32_t> slots, std::int32_t weight,
                std::span<Mass> sums) {
  HWY_DYNAMIC_DISPATCH(add_strips)(strips, slots, weight, sums);
}

}  // namespace roughcut::learners
#endif
