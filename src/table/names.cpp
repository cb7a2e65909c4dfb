#include "roughcut/table/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

constexpr std::size_t longest_shown = 80;
constexpr std::size_t most_listed = 8;

// Edits from one text to the other, where swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(last);
    last.swap(row);
  }
  return last[b.size()];
}

}  // namespace

std::optional<std::size_t> nearest_name(std::string_view wanted, const Strings& names) {
  const std::string key = folded(wanted.substr(0, longest_shown));
  const std::size_t most_edits = (key.size() + 1) / 3;
  std::optional<std::size_t> nearest;
  std::size_t least = most_edits + 1;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string name = folded(names[index].substr(0, longest_shown));
    std::size_t distance = edit_distance(key, name);
    if (key.size() > 2 && name.find(key) != std::string::npos)
      distance = std::min(distance, most_edits);
    if (distance < least) {
      least = distance;
      nearest = index;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view wanted, const Strings& names) {
  if (names.empty()) return "there is nothing to choose from";
  if (const auto nearest = nearest_name(wanted, names))
    return fmt::format("did you mean {}?", in_quotes(names[*nearest]));
  std::string text = "choose from " + in_quotes(names[0]);
  for (std::size_t index = 1; index < std::min(names.size(), most_listed); ++index)
    text += ", " + in_quotes(names[index]);
  if (names.size() > most_listed) text += fmt::format(" and {} more", names.size() - most_listed);
  return text;
}

std::optional<std::size_t> find_name(std::string_view wanted, const Strings& names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == wanted) return index;
  }
  const std::string key = folded(wanted);
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (folded(names[index]) != key) continue;
    if (found) return std::nullopt;
    found = index;
  }
  return found;
}

std::size_t find_column(std::string_view wanted, const Strings& names, std::string_view source,
                        std::string_view option) {
  if (const auto index = find_name(wanted, names)) return *index;
  throw InputError(fmt::format("{} has no column {}, which {} names; {}", source, in_quotes(wanted),
                               option, suggestion(wanted, names)));
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_shown) return fmt::format("'{}'", text);
  std::size_t end = longest_shown;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;
  return fmt::format("'{}...'", text.substr(0, end));
}

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \t\n\"'`$&|;<>()*?!#[]{}~\\") == std::string::npos) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string columns_in_words(std::span<const std::string> names) {
  constexpr std::size_t most = 5;
  if (names.size() == 1) return "column " + in_quotes(names[0]);
  const std::size_t listed = names.size() > most + 1 ? most : names.size() - 1;
  std::string text = "columns";
  for (std::size_t at = 0; at < listed; ++at) text += (at == 0 ? " " : ", ") + in_quotes(names[at]);
  if (listed + 1 == names.size()) return text + " and " + in_quotes(names.back());
  return fmt::format("{} and {} more", text, with_commas(std::ssize(names.subspan(listed))));
}

std::string with_commas(std::int64_t number) {
  return fmt::to_string(fmt::group_digits(number));
}

}  // namespace roughcut
