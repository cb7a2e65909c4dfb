#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/notation.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/ranks.hpp"
#include "roughcut/table/table.hpp"

namespace roughcut {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

bool is_shorter(std::string_view a, std::string_view b) {
  return std::pair(a.size(), a) < std::pair(b.size(), b);
}

bool is_boolean(std::string_view cell) {
  return cell.empty() || spells(cell, "true") || spells(cell, "false");
}

bool has_digit(std::string_view cell) {
  return std::ranges::any_of(cell, [](char byte) { return byte >= '0' && byte <= '9'; });
}

// `*`, `20 to 29`, `<5`: what stands for numbers in a release.
bool stands_for_numbers(std::string_view cell) {
  return cell == "*" || has_digit(cell);
}

// Reads the dictionary entries that some row uses, here called cells, and never the rows, until it
// gives each row its code.
class ColumnReader {
 public:
  ColumnReader(const Sheet& sheet, std::size_t index, const CellOptions& options,
               std::vector<Code>* unreadable = nullptr)
      : sheet_(sheet), source_(sheet.columns[index]), options_(options), unreadable_(unreadable) {
    column_.name = source_.name;
    std::vector<std::uint8_t> used(source_.dictionary_size());
    for (const Code code : source_.codes) used[code] = 1;
    entries_.reserve(used.size());
    for (Code code = 0; code < used.size(); ++code) {
      if (used[code] != 0) entries_.push_back(code);
    }
  }

  Column read(std::optional<Kind> kind, bool doubt_means_text) && {
    if (source_.stored_as == Kind::number && kind.value_or(Kind::number) == Kind::number) {
      std::vector<double> values(entries_.size());
      std::ranges::transform(entries_, values.begin(), [&](Code c) { return source_.numbers[c]; });
      take_numbers({.values = std::move(values)});
    } else {
      gather_cells();
      kind ? read_as(*kind) : read_as_found(doubt_means_text);
    }
    return std::move(column_);
  }

 private:
  void gather_cells() {
    if (source_.stored_as == Kind::number) {
      for (const Code code : entries_) formatted_.push_back(source_.text(code));
    }
    cells_.reserve(entries_.size());
    for (std::size_t cell = 0; cell < entries_.size(); ++cell) {
      const std::string_view text = spelling(cell);
      const auto is_text = [&](const std::string& word) { return trimmed(word) == text; };
      const bool missing = text == "?" || std::ranges::any_of(options_.missing, is_text);
      cells_.push_back(missing ? std::string_view() : text);
    }
  }

  [[nodiscard]] std::string_view spelling(std::size_t cell) const {
    return formatted_.empty() ? trimmed(source_.texts[entries_[cell]]) : formatted_[cell];
  }

  [[noreturn]] void refuse(std::size_t cell, std::string_view problem) const {
    const auto row = std::ranges::find(source_.codes, entries_[cell]) - source_.codes.begin();
    throw InputError(fmt::format("{}: {} in column {} {}", sheet_.place(static_cast<Row>(row)),
                                 in_quotes(spelling(cell)), in_quotes(source_.name), problem));
  }

  void reject(std::size_t cell, std::string_view expected) {
    if (unreadable_ == nullptr)
      refuse(cell, fmt::format("is not {}; correct it, or name it in --missing", expected));
    unreadable_->push_back(entries_[cell]);
    cells_[cell] = {};
  }

  [[nodiscard]] Reading reading_as(Kind kind, Strays strays) const {
    return kind == Kind::number ? read_numbers(cells_, sheet_, options_.decimal_mark, strays)
                                : read_dates(cells_, sheet_, options_.date_order, strays);
  }

  void read_as_found(bool doubt_means_text) {
    for (const Kind kind : {Kind::number, Kind::date}) {
      Reading reading = reading_as(kind, Strays::stop);
      if (reading.read == 0) continue;
      if (reading.doubt && doubt_means_text) return take_words(/*may_merge=*/false);
      return take_numbers(std::move(reading));
    }
    const bool has_values = std::ranges::any_of(cells_, [](auto cell) { return !cell.empty(); });
    read_as(has_values && std::ranges::all_of(cells_, is_boolean) ? Kind::boolean : Kind::text,
            /*may_merge=*/true);
  }

  void read_as(Kind kind, bool may_merge = false) {
    if (kind == Kind::text) return take_words(may_merge);
    if (kind == Kind::boolean) {
      for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        if (!is_boolean(cells_[cell])) reject(cell, "true or false");
        if (!cells_[cell].empty()) cells_[cell] = spells(cells_[cell], "true") ? "true" : "false";
      }
      take_texts(kind);
      return;
    }
    Reading reading = reading_as(kind, Strays::pass);
    for (std::size_t cell = 0; reading.unread > 0 && cell < cells_.size(); ++cell) {
      if (is_stray(reading, cell)) reject(cell, kind == Kind::date ? "a date" : "a number");
    }
    take_numbers(std::move(reading));
  }

  [[nodiscard]] bool is_stray(const Reading& reading, std::size_t cell) const {
    return std::isnan(reading.values[cell]) && !cells_[cell].empty() &&
           !is_missing_word(cells_[cell]);
  }

  void take_words(bool may_merge) {
    const bool has_twins = merge_twins();
    const Reading reading = numerals_among_words();
    if (reading.read > 0 && may_merge) merge_numerals(reading);
    const std::vector<Code> codes = take_texts(Kind::text);
    if (reading.read == 0 && !has_twins) return;
    column_.decimal_mark = reading.decimal_mark;
    column_.date_order = reading.date_order;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (reading.read > 0 && !std::isnan(reading.values[cell])) {
        const auto format = reading.kind == Kind::date ? format_date : format_number;
        column_.aliases.emplace_back(format(reading.values[cell]), codes[cell]);
      } else if (!is_ascii(cells_[cell])) {
        column_.aliases.emplace_back(plain_form(cells_[cell]), codes[cell]);
      }
    }
    std::ranges::sort(column_.aliases);
  }

  // Gives cells with one `plain_form` one text. False if each is its own plain form already.
  bool merge_twins() {
    const auto is_plain = [](std::string_view cell) {
      return is_ascii(cell) || plain_form(cell) == cell;
    };
    if (std::ranges::all_of(cells_, is_plain)) return false;
    std::vector<std::string> forms(cells_.size());
    std::ranges::transform(cells_, forms.begin(), plain_form);
    const Ranks ranks = ranks_of(std::vector<std::string_view>(forms.begin(), forms.end()));
    const std::vector<Code> chosen = choose_cells(ranks);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
      cells_[cell] = cells_[chosen[ranks.of_item[cell]]];
    return true;
  }

  // Beside a code such as V08, 250.1 and 250.10 are codes too. Beside words they are one number.
  [[nodiscard]] Reading numerals_among_words() const {
    const auto may_be_numeral = [](std::string_view cell) { return has_digit(cell.substr(0, 12)); };
    if (std::ranges::any_of(cells_, looks_like_code) ||
        std::ranges::none_of(cells_, may_be_numeral))
      return {};
    for (const Kind kind : {Kind::date, Kind::number}) {
      Reading reading = reading_as(kind, Strays::pass);
      if (reading.read > 0 && !reading.doubt) return reading;
    }
    return {};
  }

  void merge_numerals(const Reading& reading) {
    bool only_numbers = true;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
      only_numbers &= !is_stray(reading, cell) || stands_for_numbers(cells_[cell]);
    for (std::string_view& cell : cells_) {
      if (only_numbers && is_missing_word(cell)) cell = {};
    }
    // A release spells each value one way, so there two spellings were two values.
    if (std::ranges::find(cells_, "*") != cells_.end()) return;
    const Ranks ranks = ranks_of(reading.values);
    const std::vector<Code> chosen = choose_cells(ranks);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (!std::isnan(reading.values[cell])) cells_[cell] = cells_[chosen[ranks.of_item[cell]]];
    }
  }

  void take_numbers(Reading reading) {
    if (reading.doubt) refuse(reading.doubt->cell, reading.doubt->question);
    for (const std::string& word : options_.missing) {
      const auto number = parse_written_number(trimmed(word), reading.decimal_mark);
      if (number && reading.kind == Kind::number)
        std::ranges::replace(reading.values, number->value, no_number);
    }
    const Ranks ranks = ranks_of(reading.values);
    column_.decimal_mark = reading.decimal_mark;
    column_.date_order = reading.date_order;
    column_.numbers.resize(ranks.distinct);
    for (std::size_t cell = 0; cell < entries_.size(); ++cell)
      column_.numbers[ranks.of_item[cell]] = reading.values[cell] + 0.0;
    finish(reading.kind, ranks, ranks.distinct > 0 && std::isnan(column_.numbers.back()));
    if (!cells_.empty()) keep_spellings(choose_cells(ranks));
  }

  // Returns each cell's code.
  std::vector<Code> take_texts(Kind kind) {
    Ranks ranks = ranks_of(cells_);
    const bool has_missing = std::ranges::any_of(cells_, &std::string_view::empty);
    if (has_missing) {
      for (Code& rank : ranks.of_item) rank = (rank == 0 ? ranks.distinct : rank) - 1;
    }
    finish(kind, ranks, has_missing);
    const std::vector<Code> chosen = choose_cells(ranks);
    for (const Code cell : chosen) column_.texts.push_back(cells_[cell]);
    if (kind == Kind::boolean || (has_missing && !spelling(chosen.back()).empty()))
      keep_spellings(chosen);
    return std::move(ranks.of_item);
  }

  // For each value, the cell with its shortest spelling: a choice that no row's place can sway.
  [[nodiscard]] std::vector<Code> choose_cells(const Ranks& ranks) const {
    constexpr Code none = ~Code{0};
    std::vector<Code> chosen(ranks.distinct, none);
    for (Code cell = 0; cell < cells_.size(); ++cell) {
      Code& best = chosen[ranks.of_item[cell]];
      if (best == none || is_shorter(spelling(cell), spelling(best))) best = cell;
    }
    return chosen;
  }

  void keep_spellings(const std::vector<Code>& chosen) {
    // The cells lie all over the source's bytes, so waiting for each in turn would be slow.
    constexpr std::size_t ahead = 16;
    const Strings& texts = formatted_.empty() ? source_.texts : formatted_;
    std::vector<std::string_view> raw(chosen.size());
    for (std::size_t code = 0; code < raw.size(); ++code)
      raw[code] = texts[formatted_.empty() ? entries_[chosen[code]] : chosen[code]];
    column_.spellings.reserve(raw.size(), texts.bytes().size());
    for (std::size_t code = 0; code < raw.size(); ++code) {
      if (code + ahead < raw.size()) __builtin_prefetch(raw[code + ahead].data());
      column_.spellings.push_back(trimmed(raw[code]));
    }
  }

  void finish(Kind kind, const Ranks& ranks, bool has_missing) {
    column_.kind = kind;
    column_.values = ranks.distinct;
    if (has_missing) column_.missing = ranks.distinct - 1;
    std::vector<Code> code_of_entry(source_.dictionary_size());
    for (std::size_t cell = 0; cell < entries_.size(); ++cell)
      code_of_entry[entries_[cell]] = ranks.of_item[cell];
    column_.codes.resize(source_.codes.size());
    std::ranges::transform(source_.codes, column_.codes.begin(),
                           [&](Code entry) { return code_of_entry[entry]; });
  }

  const Sheet& sheet_;
  const SheetColumn& source_;
  const CellOptions& options_;
  std::vector<Code>* unreadable_;
  std::vector<Code> entries_;
  Strings formatted_;                    // Stored numbers, when they are wanted as another kind.
  std::vector<std::string_view> cells_;  // Trimmed, and empty if missing.
  Column column_;
};

}  // namespace

Column read_column(const Sheet& sheet, std::size_t index, const CellOptions& options,
                   std::optional<Kind> kind, std::vector<Code>* unreadable) {
  return ColumnReader(sheet, index, options, unreadable).read(kind, /*doubt_means_text=*/false);
}

Column read_labels(const Sheet& sheet, std::size_t index, const CellOptions& options) {
  return ColumnReader(sheet, index, options).read(std::nullopt, /*doubt_means_text=*/true);
}

}  // namespace roughcut
