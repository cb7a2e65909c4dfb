#include <algorithm>
#include <set>
#include <span>

#include "roughcut/table/code_shapes.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {
namespace {

constexpr std::string_view code_separators = ".,-/ *";

struct Coded {
  std::string text;  ///< In full: with the zeros that an export dropped.
  Code code = 0;
  const Chapter* chapter = nullptr;
  std::size_t spare = 0;  ///< Characters by which its category is longer than three.
};

/// A column's codes, sorted by chapter and text.
class CodeList {
 public:
  explicit CodeList(const Column& column) {
    if (const auto revision = diagnoses_in(column)) {
      list_diagnoses(column, *revision);
    } else {
      list_others(column);
    }
    const auto key = [](const Coded& coded) {
      return std::pair(coded.chapter != nullptr ? coded.chapter->last : "",
                       std::string_view(coded.text));
    };
    if (!std::ranges::is_sorted(codes, {}, key)) std::ranges::stable_sort(codes, {}, key);
  }

  /// Where 42 may be 042, a later batch's cell is not under `42*` for starting with 42.
  [[nodiscard]] Described describe(const std::string& prefix) const {
    const bool is_sure = prefix.size() >= sure_length_ || prefix[0] > '9';
    if (is_sure) return {prefix + '*', Extent{.prefix = prefix}};
    Extent extent;
    for (char digit = '0'; digit <= '9' && prefix.size() + 1 == sure_length_; ++digit)
      extent.prefixes.push_back(prefix + digit);
    return {prefix + '*', extent};
  }

  std::vector<Coded> codes;
  Icd usual = Icd::nine;

 private:
  void list_diagnoses(const Column& column, Icd revision) {
    std::vector<std::pair<Diagnosis, Code>> found;
    for (Code code = 0; code < column.values; ++code) {
      std::string label = column.label(code);
      if (auto diagnosis = parse_diagnosis(label, revision)) found.emplace_back(*diagnosis, code);
    }
    const bool dotted = std::ranges::any_of(found, [](auto& each) { return each.first.dotted; });
    for (const auto& [diagnosis, code] : found) {
      const bool has_dot = dotted && !diagnosis.detail.empty();
      codes.push_back({diagnosis.category + (has_dot ? "." : "") + diagnosis.detail, code,
                       chapter_of(diagnosis), diagnosis.category.size() - 3});
    }
    sure_length_ = 3;
    usual = revision;
  }

  void list_others(const Column& column) {
    for (Code code = 0; code < column.values; ++code) {
      if (std::string text = column.label(code); has_code_shape(text))
        codes.push_back({std::move(text), code});
    }
    sure_length_ = padded_length(column);
    for (Coded& coded : codes) {
      if (coded.text.size() < sure_length_ && is_numeral(coded.text))
        coded.text.insert(0, sure_length_ - coded.text.size(), '0');
    }
  }

  std::size_t sure_length_ = 0;
};

/// `codes` are sorted, and are all that share some prefix. One shorter than `shortest` would reach
/// outside their chapter, and gets no node.
void add_prefixes(const CodeList& list, std::span<const Coded> codes, std::uint32_t parent,
                  std::size_t shortest, Outline& outline) {
  const std::string& first = codes.front().text;
  const std::string prefix(first.begin(), std::ranges::mismatch(first, codes.back().text).in1);
  std::uint32_t node = parent;
  if (prefix.size() >= shortest)
    node = outline.open(parent, codes.size(), [&] { return list.describe(prefix); });
  while (!codes.empty()) {
    // A code that is the prefix itself has a null here.
    const char next = codes[0].text[prefix.size()];
    const auto end = std::ranges::partition_point(
        codes, [&](const Coded& coded) { return coded.text[prefix.size()] == next; });
    if (next == '\0') {
      for (const Coded& coded : std::span(codes.begin(), end))
        outline.draft.above[coded.code] = node;
    } else {
      add_prefixes(list, {codes.begin(), end}, node, shortest, outline);
    }
    codes = {end, codes.end()};
  }
}

// Where both revisions meet, those of the rarer one must not claim the other's E and V codes.
Described describe_chapter(const Chapter& chapter, Icd usual) {
  Extent extent;
  const auto add = [&](const std::string& prefix, const std::string& category) {
    const auto diagnosis = parse_diagnosis(category, usual);
    const bool is_shared = category[0] == 'E' || category[0] == 'V';
    if (diagnosis && chapter_of(*diagnosis) == &chapter &&
        (!is_shared || diagnosis->revision == usual))
      extent.prefixes.push_back(prefix);
  };
  for (char first = chapter.first[0]; first <= chapter.last[0]; ++first) {
    for (char second = '0'; second <= '9'; ++second) {
      const std::string tens{first, second};
      if (first > '9') add(tens, tens + std::string(chapter.first.size() - 2, '1'));
      for (char third = '0'; first <= '9' && third <= '9'; ++third) add(tens + third, tens + third);
    }
  }
  return {chapter.label(), extent};
}

}  // namespace

std::size_t padded_length(const Column& column) {
  // Among words, short numerals may be ages or broad codes. A longer postcode has an extension.
  constexpr std::size_t longest_postcode = 7;
  const bool of_postcodes = is_named_as_postcode(column.name);
  if (column.kind != Kind::number && !of_postcodes) return 0;
  std::size_t shortest = std::string::npos;
  std::size_t longest = 0;
  for (Code code = 0; code < column.present_values(); ++code) {
    const std::string text = column.label(code);
    if (!of_postcodes && !is_numeral(text)) return 0;
    if (!is_numeral(text) || (of_postcodes && text.size() > longest_postcode)) continue;
    shortest = std::min(shortest, text.size());
    longest = std::max(longest, text.size());
  }
  return shortest < longest ? longest : 0;
}

bool holds_codes(const Column& column, bool nominal) {
  const Code present = column.present_values();
  if (present < 2) return false;
  if (diagnoses_in(column)) return true;
  if (column.kind == Kind::number) {
    const std::string least = column.label(0);
    const std::size_t longest = column.label(present - 1).size();
    const bool as_zip_codes = least.size() == 4 && longest == 5;
    return nominal && has_code_shape(least) && longest >= 3 &&
           (least.size() == longest || as_zip_codes || named_as(column.name) == NamedAs::code);
  }
  if (column.kind != Kind::text) return false;
  std::size_t codes = 0;
  for (Code code = 0; code < present; ++code) codes += has_code_shape(column.texts[code]);
  return codes * 4 >= std::size_t{present} * 3;
}

void outline_prefixes(const Column& column, Outline& outline) {
  const CodeList list(column);
  for (std::span<const Coded> rest = list.codes; !rest.empty();) {
    const Chapter* const chapter = rest[0].chapter;
    const auto end =
        std::ranges::find_if(rest, [&](auto& coded) { return coded.chapter != chapter; });
    const std::span codes(rest.begin(), end);
    if (chapter == nullptr) {
      add_prefixes(list, codes, 0, end == rest.end() && rest.size() == list.codes.size() ? 1 : 3,
                   outline);
    } else {
      const std::uint32_t node =
          outline.open(0, codes.size(), [&] { return describe_chapter(*chapter, list.usual); });
      // Chapters start and end at whole tens.
      add_prefixes(list, codes, node, 2 + rest[0].spare, outline);
    }
    rest = {end, rest.end()};
  }
}

std::size_t code_length(std::string_view code) {
  return static_cast<std::size_t>(std::ranges::count_if(
      code, [](char byte) { return code_separators.find(byte) == std::string_view::npos; }));
}

std::vector<std::optional<Described>> stems_of(const Column& column, std::size_t length) {
  const CodeList list(column);
  std::vector<std::optional<Described>> stems(column.values);
  for (const Coded& coded : list.codes) {
    std::string stem = coded.text;
    while (!stem.empty() && (code_length(stem) > length + coded.spare ||
                             code_separators.find(stem.back()) != std::string_view::npos))
      stem.pop_back();
    if (code_length(stem) == length + coded.spare) stems[coded.code] = list.describe(stem);
  }
  return stems;
}

std::vector<std::optional<Described>> chapters_of(const Column& column, Icd revision) {
  std::vector<std::optional<Described>> chapters(column.values);
  std::set<const Chapter*> described;
  for (Code code = 0; code < column.values; ++code) {
    const auto diagnosis = parse_diagnosis(column.label(code), revision);
    const Chapter* const chapter = diagnosis ? chapter_of(*diagnosis) : nullptr;
    if (chapter == nullptr) continue;
    chapters[code] = described.insert(chapter).second ? describe_chapter(*chapter, revision)
                                                      : Described{chapter->label(), {}};
  }
  return chapters;
}

}  // namespace roughcut
