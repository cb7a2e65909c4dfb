#include "roughcut/table/words.hpp"

#include <algorithm>
#include <cmath>

#include "roughcut/table/durations.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

using Texts = std::vector<std::string_view>;

bool has_digit(std::string_view cell) {
  return std::ranges::any_of(cell, [](char byte) { return byte >= '0' && byte <= '9'; });
}

// A date may start with a name, of three letters or more. An id such as u42 cannot be either.
bool may_be_numeral(std::string_view cell) {
  const bool starts_with_letter = !cell.empty() && (cell[0] | ' ') >= 'a' && (cell[0] | ' ') <= 'z';
  return has_digit(cell.substr(0, 12)) && !(starts_with_letter && has_digit(cell.substr(0, 3)));
}

// False if each cell is its own plain form already.
bool merge_look_alikes(Texts& cells) {
  const auto is_plain = [](std::string_view cell) {
    return is_ascii(cell) || plain_form(cell) == cell;
  };
  if (std::ranges::all_of(cells, is_plain)) return false;
  std::vector<std::string> forms(cells.size());
  std::ranges::transform(cells, forms.begin(), plain_form);
  const Ranks ranks = ranks_of(Texts(forms.begin(), forms.end()));
  const std::vector<Code> chosen = shortest_cells(ranks, [&](Code cell) { return cells[cell]; });
  for (Code cell = 0; cell < cells.size(); ++cell) cells[cell] = cells[chosen[ranks.of_item[cell]]];
  return true;
}

// Codes that have a point vary what follows it. If that is always `.0`, a program wrote it.
bool has_only_whole_decimals(const Texts& cells) {
  const auto has_point = [](std::string_view cell) { return cell.find('.') != cell.npos; };
  return std::ranges::any_of(cells, has_point) && std::ranges::all_of(cells, [&](auto cell) {
           return !has_point(cell) || cell.ends_with(".0");
         });
}

// Nothing is read unless every cell is one.
Reading read_times_of_day(const Texts& cells) {
  Reading times{.unit = Unit::duration};
  for (const std::string_view cell : cells) {
    const auto seconds = parse_time_of_day(cell);
    if (!seconds && !cell.empty() && cell != "*" && !is_missing_word(cell)) return {};
    times.values.push_back(seconds.value_or(std::nan("")));
    times.read += seconds ? 1 : 0;
  }
  return times;
}

Reading find_numerals(const Texts& cells, const Notation& notation) {
  if (Reading times = read_times_of_day(cells); times.read > 0) return times;
  if (std::ranges::none_of(cells, may_be_numeral) ||
      (std::ranges::any_of(cells, looks_like_code) && !has_only_whole_decimals(cells)))
    return {};
  if (Reading dates = notation.read(Kind::date, cells, Strays::pass);
      dates.read > 0 && !dates.doubt)
    return dates;
  Reading numbers = notation.read(Kind::number, cells, Strays::pass);
  if (numbers.doubt) return {};
  // Among words, 1e3 and 10e2 are more likely ids than one number.
  for (Code cell = 0; cell < cells.size(); ++cell) {
    const std::string_view text = cells[cell];
    if (!std::isnan(numbers.values[cell]) && text.find_first_of("eE") != text.npos &&
        text.find_first_of(".,+-") == text.npos)
      numbers.values[cell] = std::nan("");
  }
  return numbers;
}

void merge(Texts& cells, const Reading& numerals) {
  // NA is still missing where the only words are what a release has for numbers: `*`, `20 to 29`.
  const bool only_numbers = std::ranges::all_of(cells, [](std::string_view cell) {
    return cell.empty() || cell == "*" || is_missing_word(cell) ||
           (has_digit(cell) && !looks_like_code(cell));
  });
  if (only_numbers) std::ranges::replace_if(cells, is_missing_word, std::string_view());
  // A release spells each value one way, so there two spellings were two values.
  if (std::ranges::find(cells, "*") != cells.end()) return;
  // Among words, `2%` and `2` may be two things.
  for (const bool percent : {false, true}) {
    std::vector<double> values = numerals.values;
    for (Code cell = 0; cell < cells.size(); ++cell) {
      if (cells[cell].ends_with('%') != percent) values[cell] = std::nan("");
    }
    const Ranks ranks = ranks_of(values);
    const std::vector<Code> chosen = shortest_cells(ranks, [&](Code cell) { return cells[cell]; });
    for (Code cell = 0; cell < cells.size(); ++cell) {
      if (!std::isnan(values[cell])) cells[cell] = cells[chosen[ranks.of_item[cell]]];
    }
  }
}

}  // namespace

Words read_words(Texts& cells, const Notation& notation, Numerals wanted) {
  const bool has_look_alikes = merge_look_alikes(cells);
  const Reading numerals = wanted == Numerals::codes ? Reading() : find_numerals(cells, notation);
  if (numerals.read == 0 && !has_look_alikes) return {};
  if (numerals.read > 0 && wanted == Numerals::merged) merge(cells, numerals);
  Words words{.decimal_mark = numerals.decimal_mark, .date_order = numerals.date_order};
  if (numerals.kind == Kind::date) words.dates = numerals.values;
  const auto format = numerals.unit == Unit::duration ? format_time
                      : numerals.kind == Kind::date   ? format_date
                                                      : format_number;
  for (Code cell = 0; cell < cells.size(); ++cell) {
    if (numerals.read > 0 && !std::isnan(numerals.values[cell])) {
      words.aliases.emplace_back(format(numerals.values[cell]), cell);
    } else if (!is_ascii(cells[cell])) {
      words.aliases.emplace_back(plain_form(cells[cell]), cell);
    }
  }
  return words;
}

}  // namespace roughcut
