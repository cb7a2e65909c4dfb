#include "roughcut/privacy/mistakes/stray_secrets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "roughcut/privacy/mistakes/same_kind.hpp"
#include "roughcut/privacy/mistakes/secret_terms.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_options = 5;
constexpr std::size_t most_columns_named = 5;
constexpr Code most_values_of_a_named_flag = 4;
constexpr std::size_t most_words_of_a_value = 4;

struct Stray {
  Code value = 0;
  Mention mention;
};
using Strays = std::vector<Stray>;

bool may_spell_a_secret(const Column& column) {
  return column.kind == Kind::text || column.kind == Kind::number;
}

class StraySearch {
 public:
  StraySearch(const Target& secret, std::span<const Target* const> all,
              const ReleasedColumns& released, Job& job)
      : secret_(secret), all_(all), released_(released), job_(job) {
    for (std::size_t place = 0; place < secret.codes.size(); ++place) {
      const Column& column = column_at(place);
      const bool of_codes = holds_codes(column, released.weights);
      SecretTerms& own = own_terms_.emplace_back();
      for (const std::string& value : values_at(place)) {
        if (may_spell_a_secret(column)) own.add_value(value, of_codes);
        if (may_spell_a_secret(column)) terms_.add_value(value, of_codes);
        if (column.values <= most_values_of_a_named_flag || value != "1")
          terms_.add_subject(column.name, value);
      }
      for (const ValuePattern& pattern : patterns_at(place)) {
        own.add_pattern(pattern);
        terms_.add_pattern(pattern);
      }
      amounts_.push_back(column.kind == Kind::number && !of_codes);
    }
  }

  [[nodiscard]] Strays in_column(std::size_t index) const {
    const ReleasedColumns::Entry& entry = released_.columns[index];
    if (entry.trusted || !may_spell_a_secret(*entry.column)) return {};
    const std::optional<std::size_t> place = place_of(secret_, index);
    if (!place) return in_other_column(index, bounded_by_others(index));
    if (secret_.whole_column) return listed_values(*entry.column);
    Strays strays = amounts_[*place] ? Strays() : in_own_column(*place);
    if (strays.empty() && secret_.codes.size() > 1)
      strays = in_other_column(index, secret_.codes[*place]);
    return strays;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> place_of(const Target& secret, std::size_t index) const {
    if (released_.are_items) return 0;
    const auto found = std::ranges::find(secret.columns, index);
    if (found == secret.columns.end()) return std::nullopt;
    return found - secret.columns.begin();
  }

  [[nodiscard]] const Column& column_at(std::size_t place) const {
    return *released_.columns[released_.are_items ? 0 : secret_.columns[place]].column;
  }

  // What the user named counts too, since it may occur in no row, or be a node.
  [[nodiscard]] std::vector<std::string> values_at(std::size_t place) const {
    const Column& column = column_at(place);
    std::vector<std::string> values;
    for (Code value = 0; value < column.values; ++value) {
      if (secret_.codes[place][value]) values.push_back(column.label(value));
    }
    if (secret_.whole_column) return values;
    for (const Target::Conclusion::Part& part : secret_.conclusions[0].parts) {
      if ((released_.are_items || part.column == column.name) &&
          !secret_.conclusions[0].is_pattern(part))
        values.push_back(part.value);
    }
    return values;
  }

  [[nodiscard]] std::vector<ValuePattern> patterns_at(std::size_t place) const {
    std::vector<ValuePattern> patterns;
    for (const auto& [name, text] : secret_.conclusions[0].patterns) {
      if (!released_.are_items && name != column_at(place).name) continue;
      if (auto pattern = ValuePattern::parse(text, column_at(place)))
        patterns.push_back(*std::move(pattern));
    }
    return patterns;
  }

  [[nodiscard]] std::vector<bool> bounded_by_others(std::size_t index) const {
    std::vector<bool> bounded(released_.columns[index].column->values);
    for (const Target* other : all_) {
      const std::optional<std::size_t> place = place_of(*other, index);
      for (Code value = 0; place && value < bounded.size(); ++value)
        bounded[value] = bounded[value] || other->codes[*place][value];
    }
    return bounded;
  }

  [[nodiscard]] Strays mentions(const Column& column, const SecretTerms& terms,
                                const std::vector<bool>& bounded) const {
    Strays strays;
    for (Code value = 0; value < column.values && !terms.empty(); ++value) {
      job_.check();
      if (bounded[value] || value == column.missing) continue;
      if (const auto mention = terms.find(cell_text(column, value)))
        strays.push_back({value, *mention});
    }
    return strays;
  }

  [[nodiscard]] Strays in_own_column(std::size_t place) const {
    const Column& column = column_at(place);
    Strays strays = mentions(column, own_terms_[place], secret_.codes[place]);
    // An item is one thing, though its name may offer a choice: `cling film/bags` is not `bags`.
    std::erase_if(strays, [&](const Stray& stray) {
      const std::string label = column.label(stray.value);
      const bool is_letter = stray.mention.term->value.size() == 1;
      return (is_letter && !stray.mention.whole &&
              label.find_first_of(";|,") == std::string::npos) ||
             (released_.are_items && !stray.mention.numeral && !stray.mention.term->in_capitals &&
              label.find('/') != std::string::npos);
    });
    return strays;
  }

  // Where each value is a secret, `flu; HIV` and `HIV` would each pass the bound.
  [[nodiscard]] Strays listed_values(const Column& column) const {
    Strays strays;
    for (Code value = 0; value < column.texts.size(); ++value) {
      const std::string_view text = column.texts[value];
      if (text.find_first_of(";|") == std::string_view::npos) continue;
      for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(";|", start), text.size());
        const auto mention = own_terms_[0].find(text.substr(start, end - start));
        start = end + 1;
        if (!mention || !mention->whole || mention->term->value == text) continue;
        strays.push_back({value, *mention});
        break;
      }
    }
    return strays;
  }

  [[nodiscard]] Strays in_other_column(std::size_t index, const std::vector<bool>& bounded) const {
    const Column& column = *released_.columns[index].column;
    if (column.kind == Kind::number && terms_.codes().empty()) return {};
    Strays strays = mentions(column, terms_, bounded);
    std::erase_if(strays, [](const Stray& one) { return one.mention.telling == Telling::answer; });
    if (secret_.whole_column && released_.columns[index].known && released_.whole_rows)
      drop_audited(column, strays);
    if (strays.empty()) return strays;

    std::vector<bool> marked = bounded;
    for (const Stray& stray : strays) marked[stray.value] = true;
    const auto is_same_kind = [&](bool numerals) {
      const auto is_such = [&](const Stray& one) { return one.mention.numeral == numerals; };
      if (std::ranges::none_of(strays, is_such)) return false;
      for (std::size_t place = 0; place < secret_.codes.size(); ++place) {
        const MarkedValues ours{column_at(place), secret_.codes[place]};
        const MarkedValues theirs{column, marked};
        if (&ours.column == &column) continue;
        if (numerals && released_.whole_rows && copies_secret(ours, theirs)) return true;
        if ((numerals ? holds_same_numbers : holds_same_words)(ours, theirs, released_.weights))
          return true;
      }
      return false;
    };
    const bool same_numbers = is_same_kind(true);
    const bool same_words = is_same_kind(false);
    const bool trusts_shapes = column.kind == Kind::text && !is_serial(column);
    std::erase_if(strays, [&](const Stray& stray) {
      const Mention& mention = stray.mention;
      if (mention.numeral ? same_numbers : same_words) return false;
      return mention.telling != Telling::distinct || (mention.numeral && !trusts_shapes);
    });
    return strays;
  }

  // A known value that only ever repeats its own row's secret is a rule like any, which the audit
  // finds. Columns of one questionnaire share such answers as `no internet service`.
  void drop_audited(const Column& column, Strays& strays) const {
    if (strays.empty()) return;
    const Column& own = column_at(0);
    std::vector<std::optional<Code>> repeated(column.values);
    for (const Stray& stray : strays) {
      if (stray.mention.whole && !stray.mention.term->in_capitals && !stray.mention.numeral)
        repeated[stray.value] = own.find(stray.mention.term->value);
    }
    for (Row row = 0; row < column.codes.size(); ++row) {
      std::optional<Code>& secret = repeated[column.codes[row]];
      if (secret != own.codes[row]) secret.reset();
    }
    std::erase_if(strays, [&](const Stray& stray) { return repeated[stray.value].has_value(); });
  }

  const Target& secret_;
  std::span<const Target* const> all_;
  const ReleasedColumns& released_;
  Job& job_;
  SecretTerms terms_;
  std::vector<SecretTerms> own_terms_;  // For each of the secret's columns.
  std::vector<bool> amounts_;           // Likewise: it holds numbers that are no codes.
};

std::string strays_text(const Target& secret, const ReleasedColumns& released,
                        const std::vector<Strays>& found) {
  std::vector<std::string> places;
  std::vector<std::string> options;
  std::vector<std::string> names;
  std::vector<std::string> to_ignore;
  const Term* term = nullptr;
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (found[index].empty()) continue;
    const Column& column = *released.columns[index].column;
    names.push_back(column.name);
    if (!released.are_items && std::ranges::count(secret.columns, index) == 0)
      to_ignore.push_back(column.name);
    if (names.size() > most_columns_named) continue;
    if (term == nullptr) term = found[index][0].mention.term;
    const std::string first = cell_text(column, found[index][0].value);
    places.push_back(fmt::format("column {}{}", in_quotes(column.name),
                                 first == term->value ? "" : ", as " + in_quotes(first)));
    std::vector<Code> values;
    for (const Stray& stray : found[index]) values.push_back(stray.value);
    const auto& patterns = secret.conclusions[0].patterns;
    const Mention& mention = found[index][0].mention;
    if (!patterns.empty() && mention.whole && mention.numeral && !to_ignore.empty() &&
        to_ignore.back() == column.name) {
      options.push_back(
          "--target " +
          shell_word(fmt::format("{}{}{}", column.name, secret.conclusions[0].sign(patterns[0]),
                                 patterns[0].value)));
    } else if (!secret.whole_column && cell_words(first).size() <= most_words_of_a_value)
      options.push_back(target_options(column, values, released.are_items));
  }
  if (term == nullptr) return {};
  if (names.size() > places.size())
    places.push_back(fmt::format("{} more", names.size() - places.size()));
  const auto listed = [](const std::vector<std::string>& columns) {
    return shell_word(fmt::to_string(fmt::join(columns, ",")));
  };
  std::vector<std::string> fixes;
  if (!options.empty()) fixes.push_back(fmt::format("add {}", fmt::join(options, " ")));
  if (!to_ignore.empty()) fixes.push_back("leave that out with --ignore " + listed(to_ignore));
  if (fixes.empty())
    fixes.emplace_back("name the values to protect, or put each in a cell of its own");
  return fmt::format(
      "the target {} also occurs in {}, where no bound would hold for it; {}{}, or, if it means "
      "something else there, say --unrelated {}",
      in_quotes(term->value), fmt::join(places, " and in "),
      released.for_plan ? "make a new plan with hide, and " : "", fmt::join(fixes, ", or "),
      listed(names));
}

}  // namespace

std::string target_options(const Column& column, std::span<const Code> values, bool are_items) {
  std::vector<std::string> options;
  for (const Code value : values.first(std::min(values.size(), most_options)))
    options.push_back("--target " +
                      shell_word((are_items ? "" : column.name + "=") + column.label(value)));
  if (values.size() > most_options)
    options.push_back(fmt::format("and {} more", values.size() - most_options));
  return fmt::to_string(fmt::join(options, " "));
}

std::vector<std::string> stray_secrets(std::span<const Target* const> secrets,
                                       const ReleasedColumns& released, Job& job) {
  std::vector<std::string> faults;
  for (const Target* secret : secrets) {
    const StraySearch search(*secret, secrets, released, job);
    std::vector<Strays> found(released.columns.size());
    for_each_column(found.size(), released.columns[0].column->codes.size(), job,
                    [&](std::size_t index) { found[index] = search.in_column(index); });
    if (std::string text = strays_text(*secret, released, found); !text.empty())
      faults.push_back(std::move(text));
  }
  return faults;
}

}  // namespace roughcut
