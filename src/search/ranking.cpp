#include "roughcut/search/ranking.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <tuple>

namespace roughcut {
namespace {

struct Key {
  Count count = 0;
  Count covered = 0;
  std::uint32_t length = 0;
  std::uint32_t index = 0;
  /// The ranks of the rule's first words, side by side. They settle nearly every tie.
  std::uint64_t opening = 0;

  [[nodiscard]] auto merit() const { return std::tuple(-count, covered, length); }
};

// The places, in the order of their text, of the words that some rules use: items and conclusions.
class WordRanks {
 public:
  WordRanks(const RuleList& rules, std::span<const Key> keys, const RuleOrder& order) {
    for (const Key& key : keys) {
      const RuleView rule = rules[key.index];
      for (std::size_t at = 0; at <= key.length; ++at) ranks_.try_emplace(word(rule, at));
    }
    std::vector<std::pair<std::string, Word>> texts;
    texts.reserve(ranks_.size());
    for (const auto& [each, rank] : ranks_) texts.emplace_back(text(each, order), each);
    std::ranges::sort(texts);
    for (std::uint32_t rank = 0; rank < texts.size(); ++rank) ranks_[texts[rank].second] = rank;
  }

  [[nodiscard]] std::uint64_t opening(const RuleView& rule) const {
    const auto bits = static_cast<std::size_t>(std::bit_width(ranks_.size()));
    std::uint64_t packed = 0;
    for (std::size_t at = 0; at <= rule.items.size() && (at + 1) * bits <= 64; ++at) {
      packed = packed << bits | ranks_.at(word(rule, at));
    }
    return packed;
  }

  // For rules of one length.
  [[nodiscard]] bool before(const RuleView& a, const RuleView& b) const {
    const std::size_t at = std::ranges::mismatch(a.items, b.items).in1 - a.items.begin();
    return ranks_.at(word(a, at)) < ranks_.at(word(b, at));
  }

 private:
  // A number, above two bits that say what it is the number of.
  using Word = std::uint64_t;
  enum Kind : Word { inner_item, last_item, conclusion };

  static Word word(const RuleView& rule, std::size_t at) {
    if (at == rule.items.size()) return Word{rule.conclusion} << 2 | conclusion;
    return Word{rule.items[at]} << 2 | (at + 1 == rule.items.size() ? last_item : inner_item);
  }

  static std::string text(Word word, const RuleOrder& order) {
    if (!order.item_text) return {};
    const auto number = static_cast<std::uint32_t>(word >> 2);
    const Word kind = word % 4;
    return kind == conclusion ? order.conclusion_text(number)
                              : order.item_text(number, kind == last_item);
  }

  boost::unordered_flat_map<Word, std::uint32_t> ranks_;
};

}  // namespace

RuleList best_rules(const RuleList& rules, std::size_t most, const RuleOrder& order) {
  if (most == 0) return {};
  std::vector<Key> keys;
  keys.reserve(rules.size());
  for (std::uint32_t at = 0; at < rules.size(); ++at) {
    const RuleView rule = rules[at];
    keys.push_back({rule.count, rule.covered, static_cast<std::uint32_t>(rule.items.size()), at});
  }
  if (most < keys.size()) {
    const auto last = keys.begin() + static_cast<std::ptrdiff_t>(most - 1);
    std::ranges::nth_element(keys, last, {}, &Key::merit);
    std::erase_if(keys, [worst = last->merit()](const Key& key) { return key.merit() > worst; });
  }

  const WordRanks ranks(rules, keys, order);
  for (Key& key : keys) key.opening = ranks.opening(rules[key.index]);
  std::ranges::sort(keys, [&](const Key& a, const Key& b) {
    if (a.count != b.count) return a.count > b.count;
    if (a.covered != b.covered) return a.covered < b.covered;
    if (a.length != b.length) return a.length < b.length;
    if (a.opening != b.opening) return a.opening < b.opening;
    return ranks.before(rules[a.index], rules[b.index]);
  });
  keys.resize(std::min(most, keys.size()));
  RuleList best;
  for (const Key& key : keys) best.push_back(rules[key.index]);
  return best;
}

}  // namespace roughcut
