#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Numbers distinct texts in the order in which they first come.
class Dictionary {
 public:
  /// Texts shorter than this are their own key, and are found without comparing bytes.
  static constexpr std::size_t key_bytes = 16;

  Code code_of(std::string_view text) { return code_of(text, false); }

  /// `padded` says that `key_bytes` may be read from the text's start. Then no branch depends on
  /// its length, which in a column of words cannot be predicted.
  [[gnu::always_inline]] Code code_of(std::string_view text, bool padded) {
    if (text.size() >= key_bytes) return code_of_long(text);
    const Key key = padded ? masked_key(text) : gathered_key(text);
    for (std::size_t place = first_place(key);; place = (place + 1) & last_place_) {
      const Slot& slot = slots_[place];
      if (slot.key == key) [[likely]]
        return slot.code;
      if (slot.key.tail == vacant) return insert(place, key, text);
    }
  }

  /// Whether look-ups wait for memory, so that it pays to `fetch` each a little earlier.
  [[nodiscard]] bool is_large() const { return taken_ > cached_entries; }
  void fetch(std::string_view text, bool padded) const {
    if (padded && text.size() < key_bytes)
      __builtin_prefetch(&slots_[first_place(masked_key(text))]);
  }

  /// Adds an entry without looking for an equal one; `code_of` will not find it either.
  Code append(std::string_view text) {
    texts_.push_back(text);
    return static_cast<Code>(texts_.size() - 1);
  }
  /// Makes room for that many entries, like those so far.
  void reserve(std::size_t entries);
  /// Before very many look-ups of a few texts: takes more memory, so that each is found at once.
  void spread();

  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  [[nodiscard]] const Strings& texts() const& { return texts_; }
  Strings texts() && { return std::move(texts_); }

 private:
  static_assert(std::endian::native == std::endian::little);

  // A short text, then zeros, and its size in the last byte; or a hash, and `hashed`.
  struct Key {
    std::uint64_t head;
    std::uint64_t tail;

    bool operator==(const Key& other) const {
      return ((head ^ other.head) | (tail ^ other.tail)) == 0;
    }
  };
  static constexpr std::size_t cached_entries = 8192;
  static constexpr int size_shift = 56;
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};
  static constexpr std::uint64_t hashed = vacant - 1;

  struct Slot {
    Key key{0, vacant};
    Code code = 0;
  };

  template <typename Word>
  static std::uint64_t load(const char* from) {
    Word word = 0;
    std::memcpy(&word, from, sizeof word);
    return word;
  }

  static Key masked_key(std::string_view text) {
    static constexpr auto masks = [] {
      std::array<std::array<std::uint64_t, 2>, key_bytes> all{};
      for (std::size_t size = 0; size < key_bytes; ++size) {
        for (std::size_t at = 0; at < size; ++at) all[size][at / 8] |= 0xFFULL << at % 8 * 8;
      }
      return all;
    }();
    const char* const bytes = text.begin();
    const auto [head, tail] = masks[text.size()];
    return {load<std::uint64_t>(bytes) & head,
            (load<std::uint64_t>(bytes + 8) & tail) | text.size() << size_shift};
  }

  // The loads overlap, so that none goes past the text.
  static Key gathered_key(std::string_view text) {
    const std::size_t size = text.size();
    const auto at = [&]<typename Word>(Word, std::size_t first) {
      return load<Word>(text.data() + first) << first * 8;
    };
    Key key{0, size << size_shift};
    if (size >= 8) {
      key.head = at(std::uint64_t{}, 0);
      key.tail |= load<std::uint64_t>(text.data() + size - 8) >> 8 >> (15 - size) * 8;
    } else if (size >= 4) {
      key.head = at(std::uint32_t{}, 0) | at(std::uint32_t{}, size - 4);
    } else if (size > 0) {
      constexpr std::uint8_t byte = 0;
      key.head = at(byte, 0) | at(byte, size / 2) | at(byte, size - 1);
    }
    return key;
  }

  [[nodiscard]] std::size_t first_place(Key key) const {
    const std::uint64_t mixed = key.head + key.tail * 0xD6E8FEB86659FD93;
    return ((mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15) >> shift_;
  }
  Code code_of_long(std::string_view text);
  Code insert(std::size_t place, Key key, std::string_view text);
  void grow();

  Strings texts_;
  std::vector<Slot> slots_ = std::vector<Slot>(8);
  std::size_t last_place_ = 7;
  std::size_t shift_ = 61;
  std::size_t taken_ = 0;
};

/// Builds a sheet's column from its cells' texts.
class ColumnBuilder {
 public:
  /// Looking up cells that hardly ever repeat is wasted: reading a column sorts its dictionary,
  /// which finds the repeats anyway. This many rows show whether a column is such.
  static constexpr std::size_t trial_rows = 32768;

  /// Makes room for that many rows in all.
  void reserve(std::size_t rows);

  /// `padded` is as for `Dictionary::code_of`.
  void add(std::string_view text, bool padded = false) {
    codes_.push_back(nearly_all_distinct_ ? dictionary_.append(text)
                                          : dictionary_.code_of(text, padded));
    if (codes_.size() == trial_rows) end_trial();
  }

  /// Adds `cell(0)` and so on, faster than one by one. Each is a text, and whether it is padded.
  template <typename Cell>
  void add_all(std::size_t count, Cell cell) {
    constexpr std::size_t chunk = 2048;  // Divides `trial_rows`, and stays in the cache.
    constexpr std::size_t ahead = 16;
    for (std::size_t first = 0, end = 0; first < count; first = end) {
      end = std::min(count, first + chunk - codes_.size() % chunk);
      codes_.resize(codes_.size() + end - first);
      Code* to = codes_.data() + codes_.size() - (end - first);
      if (nearly_all_distinct_) {
        for (std::size_t at = first; at < end; ++at) *to++ = dictionary_.append(cell(at).first);
        continue;
      }
      const auto look_up = [&](std::size_t at) __attribute__((always_inline)) {
        const auto [text, padded] = cell(at);
        *to++ = dictionary_.code_of(text, padded);
      };
      std::size_t at = first;
      for (const bool fetches = dictionary_.is_large(); fetches && at + ahead < end; ++at) {
        const auto [text, padded] = cell(at + ahead);
        dictionary_.fetch(text, padded);
        look_up(at);
      }
      for (; at < end; ++at) look_up(at);
      if (codes_.size() == trial_rows) end_trial();
    }
  }

  /// Adds empty cells until there are that many rows.
  void pad(std::size_t rows) {
    if (rows > codes_.size()) codes_.resize(rows, dictionary_.code_of({}));
  }
  [[nodiscard]] std::size_t rows() const { return codes_.size(); }
  [[nodiscard]] bool nearly_all_distinct() const { return nearly_all_distinct_; }

  SheetColumn finish(std::string name) && {
    return {.name = std::move(name),
            .texts = std::move(dictionary_).texts(),
            .codes = std::move(codes_)};
  }

 private:
  void end_trial();

  Dictionary dictionary_;
  std::vector<Code> codes_;
  bool nearly_all_distinct_ = false;
};

}  // namespace roughcut
