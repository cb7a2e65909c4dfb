#include <algorithm>
#include <array>
#include <span>

#include "roughcut/table/folding.hpp"
#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {
namespace {

constexpr std::size_t longest_code = 24;
constexpr std::string_view digits = "0123456789";

/// Capitals and digits, with a digit among them, and perhaps separators: `02134`, `E11.9`,
/// `SW1A 1AA`. A prefix's own label, such as `021*`, counts too, and so lands under its node.
bool is_code(std::string_view text) {
  constexpr std::string_view allowed = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-/ ";
  constexpr std::size_t separators = 4;
  const bool is_prefix = text.ends_with('*');
  if (is_prefix) text.remove_suffix(1);
  return !text.empty() && text.size() <= longest_code &&
         allowed.find(text[0]) < allowed.size() - separators &&
         text.find_first_not_of(allowed) == std::string_view::npos &&
         (is_prefix || text.find_first_of(digits) != std::string_view::npos);
}

bool is_named_as_codes(const std::string& name) {
  const std::string key = folded(name);
  return std::ranges::any_of(std::array{"zip", "postal", "postcode", "icd"},
                             [&](const char* word) { return key.starts_with(word); }) ||
         key.ends_with("zip") || key.ends_with("zipcode") || key.ends_with("zip_code");
}

struct Coded {
  std::string text;
  Code code;
};

/// `codes` are sorted, and are all that share some prefix.
void add(std::span<const Coded> codes, std::uint32_t parent, Outline& outline) {
  if (codes.size() == 1) {
    outline.draft.above[codes[0].code] = parent;
    return;
  }
  const std::string& first = codes.front().text;
  const std::string prefix(first.begin(), std::ranges::mismatch(first, codes.back().text).in1);
  std::uint32_t node = parent;
  if (!prefix.empty()) {
    node = outline.open(parent, codes.size(),
                        [&] { return std::pair(prefix + '*', Extent{.prefix = prefix}); });
  }
  while (!codes.empty()) {
    // The code that is the prefix itself has a null here.
    const char next = codes[0].text[prefix.size()];
    const auto end = std::ranges::partition_point(
        codes, [&](const Coded& coded) { return coded.text[prefix.size()] == next; });
    add({codes.begin(), end}, node, outline);
    codes = {end, codes.end()};
  }
}

}  // namespace

bool holds_codes(const Column& column, bool nominal) {
  const Code present = column.values - (column.missing ? 1 : 0);
  if (present < 2) return false;
  if (column.kind == Kind::number) {
    const std::string least = column.label(0);
    const bool one_length = least.size() >= 3 && least.size() == column.label(present - 1).size();
    return is_code(least) && (is_named_as_codes(column.name) || (nominal && one_length));
  }
  if (column.kind != Kind::text) return false;
  std::size_t codes = 0;
  for (Code code = 0; code < present; ++code) codes += is_code(column.texts[code]);
  return codes * 4 >= std::size_t{present} * 3;
}

void outline_prefixes(const Column& column, Outline& outline) {
  std::vector<Coded> codes;
  for (Code code = 0; code < column.values; ++code) {
    if (std::string text = column.label(code); is_code(text))
      codes.push_back({std::move(text), code});
  }
  if (column.kind != Kind::text) std::ranges::sort(codes, {}, &Coded::text);
  if (!codes.empty()) add(codes, 0, outline);
}

}  // namespace roughcut
