#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "roughcut/privacy/mistakes/cell_words.hpp"
#include "roughcut/taxonomy/value_pattern.hpp"

/// The ways in which a cell may spell out a secret, and how much each says out of its column.
namespace roughcut {

/// What a value says where it stands alone.
enum class Telling {
  answer,   ///< `yes`, `high` or `A`: nothing, without the question.
  common,   ///< `42`, `>50K` or `white`: something, among values of the secret's kind.
  distinct  ///< `HIV` or `B20`: the secret, anywhere.
};

struct Term {
  std::string value;  ///< The secret's, as it was given.
  Telling telling = Telling::distinct;
  bool in_capitals = false;
  std::string words;             ///< Of a phrase, with a space between each two.
  std::optional<double> amount;  ///< Of a number that is no code, and so has no narrower ones.
};

/// A term that was found in a cell.
struct Mention {
  const Term* term = nullptr;
  Telling telling = Telling::distinct;  ///< Of this spelling: `042` says more than `42`.
  bool whole = false;                   ///< The cell holds nothing else.
  bool numeral = false;
};

class SecretTerms {
 public:
  using Terms = std::map<std::string, Term, std::less<>>;

  /// `is_code` says that a number names something, and so has narrower codes.
  void add_value(const std::string& value, bool is_code);
  /// Each code that a range or a prefix takes in, though no row may have it yet.
  void add_pattern(const ValuePattern& pattern);
  /// For other columns than the secret's: `hiv=yes` and `HIV positive` are told by `HIV` too.
  void add_subject(std::string_view column, const std::string& value);

  /// The most telling mention that is not denied, as it is in `no HIV` and `HIV negative`.
  [[nodiscard]] std::optional<Mention> find(std::string_view cell) const;

  /// By their words run together, so that `H.I.V.` is `HIV`.
  [[nodiscard]] const Terms& phrases() const { return phrases_; }
  /// By Numeral::key.
  [[nodiscard]] const Terms& codes() const { return codes_; }
  /// Values that count only as a whole cell or an item of a list, by their `loose_key`.
  [[nodiscard]] const Terms& wholes() const { return wholes_; }
  [[nodiscard]] bool empty() const { return phrases_.empty() && codes_.empty() && wholes_.empty(); }

 private:
  void add_phrase(std::span<const CellWord> words, const std::string& value);
  void find_wholes(std::string_view cell, std::optional<Mention>& best) const;
  void find_phrases(std::string_view cell, std::optional<Mention>& best) const;
  void find_codes(std::string_view cell, std::optional<Mention>& best) const;

  Terms phrases_;
  Terms codes_;
  Terms wholes_;
  std::size_t longest_phrase_ = 0;
};

/// The words that are a Telling::answer or Telling::common.
std::span<const std::string_view> answer_words();
std::span<const std::string_view> common_words();

}  // namespace roughcut
