#include "roughcut/table/basket_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/baskets.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/used_entries.hpp"

namespace roughcut {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> yes_and_no{
    {{"true", "false"}, {"yes", "no"}, {"y", "n"}, {"t", "f"}, {"x", "-"}}};

std::optional<double> amount_of(std::string_view cell) {
  for (const auto& [yes, no] : yes_and_no) {
    if (spells(cell, yes)) return 1;
    if (spells(cell, no)) return 0;
  }
  const auto number = parse_written_number(cell);
  return number ? std::optional(number->value) : std::nullopt;
}

// How many of an item each dictionary entry stands for; NaN for a gap, or an entry that no row has.
struct Amounts {
  std::vector<double> of_entry;
  bool readable = true;
  bool empty = true;
  bool only_flags = true;
  std::optional<Row> stray;  // The first of a few rows whose cells are no amounts.

  explicit Amounts(const SheetColumn& column) : of_entry(column.dictionary_size(), std::nan("")) {
    constexpr std::ptrdiff_t amounts_per_stray = 10;
    const std::vector<std::uint8_t> used = used_entries(column);
    std::vector<bool> is_word(used.size());
    for (Code code = 0; code < used.size(); ++code) {
      const std::string text = used[code] != 0 ? column.text(code) : std::string();
      if (is_missing_cell(trimmed(text))) continue;
      const auto amount = amount_of(trimmed(text));
      empty = false;
      is_word[code] = !amount;
      only_flags = only_flags && (!amount || amount == 0 || amount == 1);
      of_entry[code] = amount.value_or(std::nan(""));
    }
    if (std::ranges::count(is_word, true) == 0) return;
    const auto has_word = [&](Code code) -> bool { return is_word[code]; };
    const auto has_amount = [&](Code code) { return !std::isnan(of_entry[code]); };
    readable = amounts_per_stray * std::ranges::count_if(column.codes, has_word) <=
               std::ranges::count_if(column.codes, has_amount);
    only_flags = only_flags && readable;
    if (readable) stray = std::ranges::find_if(column.codes, has_word) - column.codes.begin();
  }
};

// `0`, `x1`, `V2`, `Item 3`: it says where a column stands, or may be the number of an item.
bool is_positional(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const bool has_digit = name.find_first_of("0123456789") != name.npos;
  return words.empty() || is_item_heading(name) ||
         (has_digit && words.size() == 1 && (words[0].size() == 1 || words[0] == "col"));
}

std::size_t distinct_cells(const SheetColumn& column) {
  Dictionary cells;
  for (const Code code : column.codes) cells.code_of(column.text(code));
  return cells.size();
}

// `0,1,2` as pandas names columns, or `V1,V2,V3` as R does.
bool count_up(std::span<const SheetColumn> columns) {
  const std::string& first = columns[0].name;
  if (columns.size() < 2 || first.size() > 2 || !(first.ends_with('0') || first.ends_with('1')))
    return false;
  for (std::size_t place = 1; place < columns.size(); ++place) {
    if (columns[place].name !=
        first.substr(0, first.size() - 1) + std::to_string(first.back() - '0' + place))
      return false;
  }
  return true;
}

// What a table's columns are to its baskets.
class BasketColumns {
 public:
  explicit BasketColumns(const Sheet& table) : columns(table.columns), rows_(table.rows()) {
    for (const SheetColumn& column : columns) amounts.emplace_back(column);
    if (columns.size() > 1 && starts_with_label()) {
      label = columns.data();
      columns = columns.subspan(1);
      amounts.erase(amounts.begin());
    }
    are_items = hold_amounts();
  }

  const SheetColumn* label = nullptr;  // It names each basket, or counts its items.
  std::span<const SheetColumn> columns;
  std::vector<Amounts> amounts;
  bool are_items = false;

  [[nodiscard]] bool all_named(bool (*test)(std::string_view)) const {
    return std::ranges::all_of(columns, test, &SheetColumn::name);
  }

 private:
  [[nodiscard]] bool starts_with_label() const {
    const std::string& name = columns[0].name;
    if (amounts[0].readable && amounts[0].only_flags && rows_ > 2) return false;
    const bool is_nameless = name == "column 1" && columns[1].name != "column 2";
    return is_nameless || is_named_for_baskets(name);
  }

  [[nodiscard]] bool hold_amounts() const {
    const auto filled = std::ranges::count(amounts, false, &Amounts::empty);
    const auto others = std::ranges::count(amounts, false, &Amounts::readable);
    if (filled == 0 || others * 5 > filled) return false;
    if (std::ranges::all_of(amounts, &Amounts::only_flags) || !all_named(is_positional))
      return true;
    return has_zeros_before_an_amount();
  }

  // A list of numbered items has a 0 once, or else as padding at its end.
  [[nodiscard]] bool has_zeros_before_an_amount() const {
    std::vector<std::uint32_t> zeros(rows_);
    for (std::size_t place = 0; place < columns.size(); ++place) {
      for (Row row = 0; row < rows_; ++row) {
        const double amount = amounts[place].of_entry[columns[place].codes[row]];
        if (amount > 0 && zeros[row] > 1) return true;
        if (amount == 0) ++zeros[row];
      }
    }
    return false;
  }

  std::size_t rows_;
};

// For each entry of the column's dictionary, its item among `items`; 0 is none.
std::vector<Code> items_of_entries(const BasketColumns& layout, std::size_t place,
                                   Dictionary& items) {
  const SheetColumn& column = layout.columns[place];
  const Amounts& amounts = layout.amounts[place];
  std::vector<Code> codes(column.dictionary_size());
  for (Code code = 0; code < codes.size(); ++code) {
    if (layout.are_items && amounts.readable) {
      if (amounts.of_entry[code] > 0) codes[code] = items.code_of(column.name);
    } else if (!layout.are_items) {
      codes[code] = items.code_of(trimmed(column.text(code)));
    } else if (const std::string cell = column.text(code); !is_missing_cell(cell)) {
      codes[code] = items.code_of(column.name + '=' + cell);
    }
  }
  return codes;
}

void refuse_row_for_each_item(const Sheet& table, const BasketColumns& layout) {
  if (layout.label == nullptr || layout.are_items ||
      distinct_cells(*layout.label) == table.rows() ||
      (layout.columns.size() > 1 && layout.all_named(is_positional)))
    return;
  throw InputError(
      fmt::format("{}: column {} repeats, so the table seems to have a row for each item; name its "
                  "id and item columns with --baskets-by ID,ITEM instead of --baskets",
                  table.source, in_quotes(layout.label->name)));
}

void refuse_strays(const Sheet& table, const BasketColumns& layout) {
  for (std::size_t place = 0; layout.are_items && place < layout.columns.size(); ++place) {
    const std::optional<Row> row = layout.amounts[place].stray;
    if (!row) continue;
    const SheetColumn& column = layout.columns[place];
    throw InputError(fmt::format(
        "{}: {} in column {} is no quantity, as the others are; correct it", table.place(*row),
        in_quotes(column.text(column.codes[*row])), in_quotes(column.name)));
  }
}

}  // namespace

bool is_basket_table(const Sheet& start) {
  if (start.columns.size() < 2 || start.rows() == 0) return false;
  const BasketColumns layout(start);
  std::set<std::string, std::less<>> names;
  for (const SheetColumn& column : start.columns) {
    if (!names.insert(column.name).second) return false;
  }
  // A first line whose words come again below is a basket like the others.
  for (const SheetColumn& column : start.columns) {
    for (const Code code : column.codes) {
      const std::string cell = column.text(code);
      if (names.contains(cell) && !parse_number(cell)) return false;
    }
  }
  if (count_up(layout.columns) && !layout.amounts[0].readable) return true;
  return layout.are_items || (layout.label != nullptr && layout.all_named(is_item_heading));
}

Sheet baskets_of_table(const Sheet& table, Job& job) {
  const BasketColumns layout(table);
  refuse_row_for_each_item(table, layout);
  refuse_strays(table, layout);
  Dictionary items;
  items.code_of({});
  std::vector<std::vector<Code>> item_of;
  for (std::size_t place = 0; place < layout.columns.size(); ++place) {
    job.check();
    item_of.push_back(items_of_entries(layout, place, items));
  }

  // Column by column, since a row of a wide table lies all over the memory.
  const auto for_each_item = [&](auto visit) {
    for (std::size_t place = 0; place < item_of.size(); ++place) {
      job.check();
      const std::vector<Code>& codes = layout.columns[place].codes;
      for (Row row = 0; row < codes.size(); ++row) {
        if (const Code item = item_of[place][codes[row]]; item != 0) visit(row, item);
      }
    }
  };
  std::vector<std::size_t> next(table.rows());
  for_each_item([&](Row row, Code) { ++next[row]; });
  std::vector<Code> baskets;
  for (Row row = 0; row < next.size(); ++row) {
    const std::size_t size = std::exchange(next[row], baskets.size());
    check_shape(table.source, 1, baskets.size() + size);
    baskets.insert(baskets.end(), std::max<std::size_t>(size, 1), row);
  }
  SheetColumn column{.texts = std::move(items).texts(), .codes = std::vector<Code>(baskets.size())};
  for_each_item([&](Row row, Code item) { column.codes[next[row]++] = item; });
  column.declared_text = layout.are_items;

  Sheet sheet = make_basket_lines(std::move(column), std::move(baskets));
  sheet.source = table.source;
  sheet.dialect = table.dialect;
  sheet.hidden = table.hidden;
  sheet.unread = table.unread;
  for (const SheetColumn& level : table.index)
    sheet.unread.push_back("the row labels " + in_quotes(level.name));
  if (layout.label != nullptr) {
    const std::string label = "the column " + in_quotes(layout.label->name);
    job.notice(fmt::format("{}: {} is about the baskets, and holds no items", table.source, label));
    sheet.unread.push_back(label);
  }
  const auto is_quantity = [](const Amounts& of) { return of.readable && !of.only_flags; };
  if (layout.are_items && std::ranges::any_of(layout.amounts, is_quantity))
    sheet.unread.emplace_back("the items' quantities");
  return sheet;
}

std::optional<Sheet> without_absent_items(const Sheet& table, std::size_t item, std::size_t baskets,
                                          std::span<const std::size_t> others, Job& job) {
  const bool is_grid = others.size() == 1 && table.rows() % baskets == 0 &&
                       baskets * distinct_cells(table.columns[item]) == table.rows();
  for (const std::size_t place : others) {
    const SheetColumn& column = table.columns[place];
    if (!is_grid && !is_named_as_quantity(column.name)) continue;
    const Amounts amounts(column);
    const auto is_none = [&](Code code) { return amounts.of_entry[code] <= 0; };
    if (!amounts.readable || std::ranges::none_of(column.codes, is_none)) continue;
    job.notice(fmt::format(
        "{}: a row whose {} is 0 or less gives no item; --ignore that column to count it",
        table.source, in_quotes(column.name)));
    Sheet sheet = table;
    SheetColumn& items = sheet.columns[item];
    const Code none = items.add_empty_entry();
    for (Row row = 0; row < sheet.rows(); ++row) {
      if (is_none(column.codes[row])) items.codes[row] = none;
    }
    return sheet;
  }
  return std::nullopt;
}

}  // namespace roughcut
