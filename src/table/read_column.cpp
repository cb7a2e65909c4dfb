#include "roughcut/table/read_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/centuries.hpp"
#include "roughcut/table/decimal_codes.hpp"
#include "roughcut/table/durations.hpp"
#include "roughcut/table/filling.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"
#include "roughcut/table/truth_words.hpp"
#include "roughcut/table/used_entries.hpp"
#include "roughcut/table/words.hpp"

namespace roughcut {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

bool is_boolean(std::string_view cell) {
  return cell.empty() || spells(cell, "true") || spells(cell, "false");
}

// Reads the dictionary entries that some row uses, here called cells, and never the rows, until it
// gives each row its code.
class ColumnReader {
 public:
  ColumnReader(const Notation& notation, std::size_t index, std::vector<Code>* unreadable = nullptr)
      : notation_(notation), source_(notation.sheet().columns[index]), unreadable_(unreadable) {
    column_.name = source_.name;
    const std::vector<std::uint8_t> used = used_entries(source_);
    entries_.reserve(used.size());
    for (Code code = 0; code < used.size(); ++code) {
      if (used[code] != 0) entries_.push_back(code);
    }
  }

  Column read(std::optional<Kind> kind, Holds holds, std::optional<ColumnRole> stated = {}) && {
    only_labels_ = holds != Holds::anything;
    if (stated) named_as_ = *stated == ColumnRole::code ? NamedAs::code : NamedAs::nothing;
    if (stated == ColumnRole::date) kind = Kind::date;
    if (stated == ColumnRole::measure || stated == ColumnRole::weight) kind = Kind::number;
    if (!kind && !stated && holds != Holds::names && read_numeric_dates())
      return std::move(column_);
    if (source_.stored_as == Kind::number && kind.value_or(Kind::number) == Kind::number) {
      std::vector<double> values(entries_.size());
      std::ranges::transform(entries_, values.begin(), [&](Code c) { return source_.numbers[c]; });
      cells_.clear();
      take_numbers({.values = std::move(values)});
    } else {
      gather_cells();
      kind ? read_as(*kind) : read_as_found(holds);
    }
    return std::move(column_);
  }

 private:
  void gather_cells() {
    if (source_.stored_as == Kind::number && formatted_.empty()) {
      for (const Code code : entries_) formatted_.push_back(source_.text(code));
    }
    cells_.clear();
    cells_.reserve(entries_.size());
    for (std::size_t cell = 0; cell < entries_.size(); ++cell) {
      const std::string_view text = spelling(cell);
      cells_.push_back(is_missing(text) ? std::string_view() : text);
    }
  }

  [[nodiscard]] bool is_missing(std::string_view text) const {
    const auto is_text = [&](const std::string& word) { return trimmed(word) == text; };
    return text.empty() || text == "?" || std::ranges::any_of(notation_.options().missing, is_text);
  }

  [[nodiscard]] std::string_view spelling(std::size_t cell) const {
    return formatted_.empty() ? trimmed(source_.texts[entries_[cell]]) : formatted_[cell];
  }

  [[noreturn]] void refuse(std::size_t cell, std::string_view problem) const {
    const auto row = std::ranges::find(source_.codes, entries_[cell]) - source_.codes.begin();
    throw InputError(fmt::format("{}: {} in column {} {}",
                                 notation_.sheet().place(static_cast<Row>(row)),
                                 in_quotes(spelling(cell)), in_quotes(source_.name), problem));
  }

  void reject(std::size_t cell, std::string_view expected) {
    if (unreadable_ == nullptr)
      refuse(cell, fmt::format("is not {}; correct it, or name it in --missing", expected));
    unreadable_->push_back(entries_[cell]);
    cells_[cell] = {};
  }

  [[nodiscard]] bool has_compact_dates() const {
    constexpr std::size_t fewest_unnamed = 5;
    constexpr double shortest_unnamed_span = 31 * seconds_per_day;
    if (named_as_ == NamedAs::measure || named_as_ == NamedAs::code) return false;
    std::vector<double> dates;
    for (const Code entry : entries_) {
      const std::string text = source_.text(entry);
      if (is_missing(trimmed(text)) || is_missing_word(trimmed(text))) continue;
      const auto date = parse_compact_date(trimmed(text));
      if (!date) return false;
      dates.push_back(*date);
    }
    if (dates.empty() || named_as_ == NamedAs::date) return !dates.empty();
    // Numbers that were handed out in order are dates for a month at most.
    const auto [first, last] = std::ranges::minmax(dates);
    return dates.size() >= fewest_unnamed && last - first > shortest_unnamed_span;
  }

  // False, with nothing read, unless some cells are numbers that stand for days, and all others
  // dates or missing.
  bool read_numeric_dates() {
    const bool compact = has_compact_dates();
    if (!compact && named_as_ != NamedAs::date) return false;
    if (!compact && source_.stored_as == Kind::number &&
        std::ranges::none_of(source_.numbers, is_serial_day))
      return false;
    gather_cells();
    const auto is_compact = [](auto cell) { return parse_compact_date(cell).has_value(); };
    if (!has_recent_serial_day(cells_) && std::ranges::none_of(cells_, is_compact)) return false;
    spell_numeric_dates(cells_, spelled_dates_);
    Reading reading = notation_.read(Kind::date, cells_, Strays::stop);
    if (reading.read == 0 || reading.doubt) return false;
    take_numbers(std::move(reading));
    return true;
  }

  [[nodiscard]] Reading read_cells_as(Kind kind, Strays strays) const {
    return kind == Kind::number && source_.typed_numerals ? Notation::read_typed(cells_, strays)
                                                          : notation_.read(kind, cells_, strays);
  }

  // A few times of day, or terms such as `30 days`, say more as labels than as seconds.
  bool read_durations() {
    constexpr std::size_t most_labels = 100;
    Reading reading = Notation::read_durations(cells_, Strays::stop);
    const auto is_label = [](std::string_view cell) {
      return !parse_duration(cell) || parse_time_of_day(cell) || cell.starts_with("24:00") ||
             cell.ends_with("day") || cell.ends_with("days");
    };
    if (reading.read == 0 || (named_as_ != NamedAs::measure && reading.read <= most_labels &&
                              std::ranges::all_of(cells_, is_label)))
      return false;
    take_numbers(std::move(reading));
    return true;
  }

  [[nodiscard]] Century century_for(std::span<const double> dates) const {
    const CellOptions& options = notation_.options();
    const std::optional<int> known =
        options.first_year ? options.first_year : options.earlier.first_year;
    return known ? Century{*known} : century_of(cells_, dates, is_named_as_birth(source_.name));
  }

  void settle_century(Reading& reading) {
    const Century century = century_for(reading.values);
    if (century.doubtful && !only_labels_) {
      refuse(*century.doubtful,
             "could be in either century; give the earliest year that two digits stand for, as in "
             "--first-year 1920, or write the years in full");
    }
    column_.first_year = century.first_year;
    if (century.first_year == usual_first_year) return;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (std::isnan(reading.values[cell])) continue;
      const auto date = parse_date(cells_[cell], reading.date_order, century.first_year);
      if (!date) refuse(cell, "is no date in that century; correct it, or give --first-year");
      reading.values[cell] = *date;
    }
  }

  // Whether 250.1 and 250.10 are two values, although the column has no code such as V08.
  [[nodiscard]] bool holds_decimal_codes(Holds holds) const {
    if (may_end_in_zeros(named_as_)) return zeros_of(cells_) != Zeros::nothing;
    if (holds == Holds::names) return zeros_of(cells_) == Zeros::telling;
    if (named_as_ == NamedAs::measure || notation_.options().decimal_mark == '.') return false;
    const auto twins = find_twin_diagnoses(cells_);
    if (!twins) return false;
    const auto keeps_spellings = [](auto cell) { return cell == "*" || looks_like_code(cell); };
    if (holds == Holds::labels || std::ranges::any_of(cells_, keeps_spellings)) return true;
    refuse(twins->second,
           fmt::format("could be the number {0}, or a code other than {0}, which the column has "
                       "too; say which with --role COL=code or --role COL=measure",
                       cells_[twins->first]));
  }

  void read_as_found(Holds holds) {
    if (holds_decimal_codes(holds)) return take_words(Numerals::codes);
    for (const Kind kind : {Kind::number, Kind::date}) {
      Reading reading = read_cells_as(kind, Strays::stop);
      if (reading.read == 0) continue;
      if (reading.doubt && holds != Holds::anything) return take_words(Numerals::apart);
      return take_numbers(std::move(reading));
    }
    if (holds == Holds::anything && read_durations()) return;
    const bool has_values = std::ranges::any_of(cells_, [](auto cell) { return !cell.empty(); });
    if (has_values && std::ranges::all_of(cells_, is_boolean)) return read_as(Kind::boolean);
    take_words(Numerals::merged);
  }

  void read_as(Kind kind) {
    if (kind == Kind::text) return take_words(Numerals::apart);
    if (kind == Kind::boolean) {
      for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        const std::optional<bool> truth = parse_truth(cells_[cell]);
        if (truth) {
          cells_[cell] = *truth ? "true" : "false";
        } else if (cells_[cell].empty() || is_missing_word(cells_[cell])) {
          cells_[cell] = {};
        } else {
          reject(cell, "true or false");
        }
      }
      take_texts(kind);
      return;
    }
    if (kind == Kind::date && source_.stored_as != Kind::date)
      spell_numeric_dates(cells_, spelled_dates_);
    Reading reading = read_cells_as(kind, Strays::pass);
    if (kind == Kind::number && reading.unread > 0) read_other_numbers(reading);
    for (std::size_t cell = 0; reading.unread > 0 && cell < cells_.size(); ++cell) {
      if (std::isnan(reading.values[cell]) && !cells_[cell].empty() &&
          !is_missing_word(cells_[cell]))
        reject(cell, kind == Kind::date ? "a date" : "a number");
    }
    take_numbers(std::move(reading));
  }

  // Where numbers are expected, true is 1 and a duration is its seconds.
  void read_other_numbers(Reading& reading) const {
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (!std::isnan(reading.values[cell]) || cells_[cell].empty()) continue;
      if (const auto seconds = parse_duration(cells_[cell])) {
        reading.values[cell] = *seconds;
        reading.unit = Unit::duration;
      } else if (is_boolean(cells_[cell])) {
        reading.values[cell] = spells(cells_[cell], "true") ? 1 : 0;
      }
    }
  }

  void take_words(Numerals numerals) {
    const CellOptions typed{.decimal_mark = '.', .date_order = notation_.options().date_order};
    Words words = source_.typed_numerals
                      ? read_words(cells_, Notation(notation_.sheet(), typed), numerals)
                      : read_words(cells_, notation_, numerals);
    if (!words.dates.empty()) column_.first_year = century_for(words.dates).first_year;
    if (column_.first_year != usual_first_year) {
      for (auto& [alias, cell] : words.aliases) {
        if (const auto date = parse_date(cells_[cell], words.date_order, column_.first_year))
          alias = format_date(*date);
      }
    }
    // In a release, the days that were not generalized stand among labels such as `2024-03`.
    for (Code cell = 0; cell < cells_.size(); ++cell) {
      const auto seconds = named_as_ == NamedAs::date ? parse_numeric_date(cells_[cell])
                                                      : parse_compact_date(cells_[cell]);
      if (seconds) words.aliases.emplace_back(format_date(*seconds), cell);
    }
    const std::vector<Code> codes = take_texts(Kind::text);
    for (auto& alias : words.aliases) alias.second = codes[alias.second];
    std::ranges::sort(words.aliases);
    column_.aliases = std::move(words.aliases);
    column_.decimal_mark = words.decimal_mark;
    column_.date_order = words.date_order;
  }

  void take_numbers(Reading reading) {
    if (reading.doubt) refuse(reading.doubt->cell, reading.doubt->question);
    if (reading.kind == Kind::date) settle_century(reading);
    column_.unit = reading.unit;
    for (const std::string& word : notation_.options().missing) {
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

  [[nodiscard]] std::vector<Code> choose_cells(const Ranks& ranks) const {
    return shortest_cells(ranks, [this](Code cell) { return spelling(cell); });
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
    reserve_to_fill(column_.codes, source_.codes.size());
    append_each(column_.codes, source_.codes.size(),
                [&](std::size_t row) { return code_of_entry[source_.codes[row]]; });
  }

  const Notation& notation_;
  const SheetColumn& source_;
  std::vector<Code>* unreadable_;
  NamedAs named_as_ = named_as(source_.name);
  bool only_labels_ = false;
  std::vector<Code> entries_;
  Strings spelled_dates_;
  Strings formatted_;                    // Stored numbers, when they are wanted as another kind.
  std::vector<std::string_view> cells_;  // Trimmed, and empty if missing.
  Column column_;
};

}  // namespace

Column read_column(const Notation& notation, std::size_t index, Holds holds,
                   std::optional<ColumnRole> stated) {
  return ColumnReader(notation, index).read(std::nullopt, holds, stated);
}

Column read_column(const Sheet& sheet, std::size_t index, const CellOptions& options,
                   std::optional<Kind> kind, std::vector<Code>* unreadable) {
  return ColumnReader(Notation(sheet, options), index, unreadable).read(kind, Holds::anything);
}

Column read_labels(const Sheet& sheet, std::size_t index, const CellOptions& options) {
  return read_column(Notation(sheet, options), index, Holds::labels);
}

}  // namespace roughcut
