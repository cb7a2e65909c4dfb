#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Numbers distinct texts in the order in which they first come.
class Dictionary {
 public:
  Code code_of(std::string_view text) {
    const std::uint64_t key = key_of(text);
    for (std::size_t place = first_place(key);; place = (place + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[place];
      if (slot.key == key && slot.size == text.size() &&
          (text.size() <= sizeof key || texts_[slot.code] == text))
        return slot.code;
      if (slot.size == Slot::vacant) return insert(place, key, text);
    }
  }

  /// Adds an entry without looking for an equal one; `code_of` will not find it either.
  Code append(std::string_view text) {
    texts_.push_back(text);
    return static_cast<Code>(texts_.size() - 1);
  }

  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  [[nodiscard]] const Strings& texts() const& { return texts_; }
  Strings texts() && { return std::move(texts_); }

 private:
  // Up to eight bytes are their own key, so most cells are found without reading `texts_`.
  struct Slot {
    static constexpr std::uint32_t vacant = ~std::uint32_t{0};
    std::uint64_t key = 0;
    std::uint32_t size = vacant;
    Code code = 0;
  };

  static std::uint64_t key_of(std::string_view text) {
    const std::size_t size = text.size();
    if (size > sizeof(std::uint64_t)) return hash_of(text);
    if (size >= sizeof(std::uint32_t)) {
      std::uint32_t head = 0;
      std::uint32_t tail = 0;
      std::memcpy(&head, text.data(), sizeof head);
      std::memcpy(&tail, text.data() + size - sizeof tail, sizeof tail);
      return std::uint64_t{head} << 32 | tail;
    }
    const auto byte = [&](std::size_t at) { return std::uint64_t{std::uint8_t(text[at])}; };
    return size == 0 ? 0 : byte(0) << 16 | byte(size / 2) << 8 | byte(size - 1);
  }
  [[nodiscard]] std::size_t first_place(std::uint64_t key) const {
    return ((key ^ key >> 29) * 0x9E3779B97F4A7C15) >> shift_;
  }
  static std::uint64_t hash_of(std::string_view text);
  Code insert(std::size_t place, std::uint64_t key, std::string_view text);

  Strings texts_;
  std::vector<Slot> slots_ = std::vector<Slot>(8);
  int shift_ = 61;
  std::size_t taken_ = 0;
};

/// Builds a sheet's column from its cells' texts.
class ColumnBuilder {
 public:
  ColumnBuilder() = default;
  /// Builds in the storage of an empty vector.
  explicit ColumnBuilder(std::vector<Code> room) : codes_(std::move(room)) {}

  void reserve(std::size_t rows) { codes_.reserve(rows); }
  void add(std::string_view text) {
    codes_.push_back(nearly_all_distinct_ ? dictionary_.append(text) : dictionary_.code_of(text));
    if (codes_.size() == trial_rows) nearly_all_distinct_ = dictionary_.size() > trial_distinct;
  }
  /// Adds empty cells until there are that many rows.
  void pad(std::size_t rows) {
    if (rows > codes_.size()) codes_.resize(rows, dictionary_.code_of({}));
  }
  [[nodiscard]] std::size_t rows() const { return codes_.size(); }

  SheetColumn finish(std::string name, Kind stored_as = Kind::text) && {
    return {.name = std::move(name),
            .stored_as = stored_as,
            .texts = std::move(dictionary_).texts(),
            .codes = std::move(codes_)};
  }

 private:
  // Looking up cells that hardly ever repeat is wasted: reading a column sorts its dictionary,
  // which finds the repeats anyway.
  static constexpr std::size_t trial_rows = 32768;
  static constexpr std::size_t trial_distinct = trial_rows - trial_rows / 32;

  Dictionary dictionary_;
  std::vector<Code> codes_;
  bool nearly_all_distinct_ = false;
};

}  // namespace roughcut
