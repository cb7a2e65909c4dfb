#include "roughcut/privacy/marking.hpp"

#include <algorithm>
#include <array>

#include "roughcut/privacy/marks/each_value.hpp"
#include "roughcut/privacy/marks/named_values.hpp"
#include "roughcut/privacy/marks/recorded.hpp"
#include "roughcut/privacy/marks/similar_values.hpp"
#include "roughcut/table/classes.hpp"

namespace roughcut {
namespace {

// Numbers the distinct sets in their order. `of_row` has an entry for each set.
Outcomes numbered(std::vector<std::vector<Mark>> sets) {
  std::map<std::vector<Mark>, Code> numbers;
  for (std::vector<Mark>& set : sets) {
    std::ranges::sort(set);
    set.erase(std::ranges::unique(set).begin(), set.end());
    numbers.try_emplace(set);
  }
  Outcomes outcomes;
  for (auto& [set, number] : numbers) {
    number = static_cast<Code>(outcomes.marks.size());
    outcomes.marks.push_back(set);
  }
  for (const std::vector<Mark>& set : sets) outcomes.of_row.push_back(numbers[set]);
  return outcomes;
}

/// What a policy requires of each secret, besides k.
constexpr std::array requirements_of_secrets{mark_named_values, mark_each_value,
                                             mark_similar_values};

}  // namespace

Marking::Marking(std::span<const SecretTarget> secrets, const Table& table,
                 BlankTarget blank_target) {
  for (Code place = 0; place < secrets.size(); ++place) {
    const Blanks blanks = blanks_of(secrets[place].target, table, secrets);
    SecretToMark given{
        secrets[place], table, blanks, {secrets[place].max_confidence, everyone, place}};
    if (blank_target == BlankTarget::unknown) given.bound.among = mark_recorded(given, marks_);
    for (const auto mark : requirements_of_secrets) mark(given, marks_);
  }
}

Marking::Marking(std::span<const SecretTarget> secrets) {
  for (Code place = 0; place < secrets.size(); ++place) {
    mark_named_values({secrets[place], {}, {}, {secrets[place].max_confidence, everyone, place}},
                      marks_);
  }
}

const std::vector<bool>* Marking::secret_values(std::size_t index) const {
  const auto found = marks_.columns.find(index);
  return found == marks_.columns.end() ? nullptr : &found->second.is_secret;
}

Outcomes Marking::outcomes(const Table& table) const {
  // Most values of a column have the same marks, so rows are first told apart by those alone.
  std::vector<std::vector<Code>> kinds;
  for (const auto& [index, column] : marks_.columns) {
    const std::vector<Code> kind_of_value = numbered(column.marks).of_row;
    for (Code& code : kinds.emplace_back(table.columns[index].codes)) code = kind_of_value[code];
  }
  Classes classes =
      classes_of(std::vector<std::span<const Code>>(kinds.begin(), kinds.end()), table.rows);
  std::vector<std::vector<Mark>> sets;
  for (const Row row : classes.first_rows) {
    std::vector<Mark>& set = sets.emplace_back();
    for (const auto& [index, column] : marks_.columns) {
      const std::vector<Mark>& marks = column.marks[table.columns[index].codes[row]];
      set.insert(set.end(), marks.begin(), marks.end());
    }
  }
  Outcomes outcomes = numbered(std::move(sets));
  for (Code& code : classes.of_row) code = outcomes.of_row[code];
  outcomes.of_row = std::move(classes.of_row);
  return outcomes;
}

Outcomes Marking::outcomes(const Baskets& baskets) const {
  std::vector<std::vector<Mark>> sets(baskets.size());
  for (const auto& [index, items] : marks_.columns) {
    for (Row basket = 0; basket < baskets.size(); ++basket) {
      for (const Code item : baskets[basket]) {
        sets[basket].insert(sets[basket].end(), items.marks[item].begin(), items.marks[item].end());
      }
    }
  }
  return numbered(std::move(sets));
}

}  // namespace roughcut
