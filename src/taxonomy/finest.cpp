#include "roughcut/taxonomy/finest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/code_shapes.hpp"
#include "roughcut/table/diagnoses.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/built/outline.hpp"
#include "roughcut/taxonomy/label_extent.hpp"

namespace roughcut {
namespace {

/// Whether a label is at the level or above it.
using Coarse = std::function<bool(std::string_view)>;

[[noreturn]] void refuse_level(std::string_view level, const Column& column,
                               std::string_view takes) {
  throw InputError(fmt::format("--finest: column {} has no level {}; {}", in_quotes(column.name),
                               in_quotes(level), takes));
}

std::optional<Period> period_named(std::string_view level) {
  constexpr std::array<std::string_view, 5> names{"day", "month", "quarter", "year", "decade"};
  const auto* const found = std::ranges::find(names, folded(level));
  return found == names.end() ? std::nullopt : std::optional(Period(found - names.begin()));
}

std::optional<std::size_t> count_in(std::string_view level) {
  constexpr double most = 1000;
  const auto number = parse_number(trimmed(level));
  if (!number || *number < 1 || *number > most || *number != std::floor(*number))
    return std::nullopt;
  return static_cast<std::size_t>(*number);
}

// A label's level is its furthest place along a line, counting on from its children's.
Coarse coarse_in_file(std::string_view level, const Column& column, const Hierarchy& given) {
  const auto wanted = count_in(level);
  if (!wanted) {
    refuse_level(level, column,
                 "it has a taxonomy file, so give the number of levels above its values, from 1");
  }
  std::map<std::string, std::size_t> heights;
  bool grew = true;
  for (std::size_t pass = 0; grew && pass <= limits::taxonomy_depth; ++pass) {
    grew = false;
    for (const Hierarchy::Line& line : given.lines) {
      std::size_t least = 0;
      const std::size_t* below = nullptr;
      for (std::size_t place = 0; place < line.labels.size(); ++place) {
        std::size_t& height = heights[line.labels[place]];
        least = std::max(place, below == nullptr || below == &height ? 0 : *below + 1);
        grew |= height < least;
        height = std::max(height, least);
        below = &height;
      }
    }
  }
  // The value `other` may stand under the node `Other`, so a third spelling is taken for the finer.
  std::map<std::string, std::size_t> lowest;
  for (const auto& [label, height] : heights) {
    std::size_t& least = lowest.try_emplace(folded(label), height).first->second;
    least = std::min(least, height);
  }
  return
      [heights = std::move(heights), lowest = std::move(lowest), wanted](std::string_view label) {
        if (const auto found = heights.find(std::string(label)); found != heights.end())
          return found->second >= wanted;
        const auto found = lowest.find(folded(label));
        return found != lowest.end() && found->second >= wanted;
      };
}

// A postcode such as 31-154 has the form of a band.
bool is_source_of_codes(const Column& column) {
  return column.kind == Kind::text && holds_codes(column, false) && !holds_bands(column);
}

// A release's bands may overlap, so there only the role, the name or the other labels tell.
bool is_release_of_codes(const Column& column) {
  if (column.role == ColumnRole::code && !holds_bands(column)) return true;
  for (Code code = 0; code < column.texts.size(); ++code) {
    if (column.texts[code].ends_with('*') && has_code_shape(column.texts[code])) return true;
  }
  return named_as(column.name) == NamedAs::code && !holds_bands(column);
}

// A release's column is text whatever its source was, so each label is judged by its own form.
Coarse coarse_by_form(std::string_view level, const Column& column, bool of_codes) {
  if (const auto period = period_named(level)) {
    return [period](std::string_view label) {
      const auto extent = period_of_label(label);
      if (!extent) return false;
      if (std::isinf(extent->from) || std::isinf(extent->below)) return true;
      const Extent own = extent_of(*period, extent->from);
      return own.from == extent->from && own.below <= extent->below;
    };
  }
  if (spells(level, "chapter"))
    return [](auto label) { return chapter_labelled(label) != nullptr; };
  const bool of_categories = spells(level, "category");
  const std::optional<double> size = of_categories ? 3 : parse_number(trimmed(level));
  if (!size || !(*size > 0)) {
    refuse_level(level, column,
                 "give a period such as year, a number of characters, or an interval's width");
  }
  const auto revision = diagnoses_in(column);
  const bool is_measure = column.role == ColumnRole::measure;
  const bool has_fractions = std::ranges::any_of(column.present_numbers(), is_fraction) ||
                             column.texts.bytes().find(" to <") != std::string_view::npos;
  // Elsewhere, five digits may be an exact salary.
  const bool has_numeric_codes =
      of_codes || column.role == ColumnRole::code || named_as(column.name) == NamedAs::code;
  const std::size_t padded = revision ? 0 : padded_length(column);
  return [=, size = *size](std::string_view label) {
    if (chapter_labelled(label) != nullptr) return true;
    const bool is_stem = label.ends_with('*');
    const auto diagnosis = revision && !is_stem ? parse_diagnosis(label, *revision) : std::nullopt;
    // ICD-9's external causes have a fourth character in their category.
    const std::size_t spare = revision == Icd::nine && label.starts_with('E') ? 1 : 0;
    const auto length = static_cast<double>(
        code_length(diagnosis ? diagnosis->category + diagnosis->detail : label) - spare);
    // `42.1*` is `042.1*`.
    if (is_stem && of_categories && label.find('.') != label.npos) return false;
    if (label.ends_with(".*")) return length < size;
    if (is_stem || diagnosis) return length <= size;
    const auto extent = interval_of_label(label);
    const bool is_band = extent && extent->below > std::nextafter(extent->from, extent->below) &&
                         !(of_codes && has_code_shape(label));
    if (!is_band && (is_measure || (size <= 1 && !has_numeric_codes)))
      return !has_fractions && extent && size <= 1 && extent->from == std::floor(extent->from);
    if (!is_band) {
      return (has_numeric_codes || !parse_number(label)) && size > 1 &&
             std::max(length, static_cast<double>(padded)) == size;
    }
    if (const std::size_t to = label.find(" to "); has_numeric_codes && to != label.npos) {
      const std::string_view first = label.substr(0, to);
      const auto shared = std::ranges::mismatch(first, label.substr(to + 4)).in1 - first.begin();
      return static_cast<double>(shared) <= size;
    }
    // `30 to 39` is ten whole numbers.
    const double high = std::nextafter(extent->below, extent->from);
    const double width = (high == std::floor(high) ? high + 1 : extent->below) - extent->from;
    constexpr double rounding = 1e-9;
    return width >= size * (1 - rounding);
  };
}

Coarse coarse_labels(std::string_view level, const Column& column, const Hierarchy* given,
                     bool of_codes) {
  Coarse coarse = given != nullptr ? coarse_in_file(level, column, *given)
                                   : coarse_by_form(level, column, of_codes);
  return [coarse = std::move(coarse)](std::string_view label) {
    return label.empty() || label == root_label || coarse(label);
  };
}

// One value is too few for `holds_codes` to judge by.
bool holds_one_code(const Column& column, bool nominal) {
  return column.present_values() == 1 && has_code_shape(column.label(0)) &&
         (nominal || column.kind == Kind::text || named_as(column.name) == NamedAs::code);
}

std::vector<std::optional<Described>> stems_at(std::string_view level, const Column& column,
                                               std::size_t length) {
  auto stems = stems_of(column, length);
  if (std::ranges::none_of(stems, [](const auto& stem) { return stem.has_value(); })) {
    refuse_level(level, column,
                 "it is read as codes, and none has so many characters; if it holds numbers, name "
                 "the words among them in --missing");
  }
  return stems;
}

// Each value's node at the level.
std::vector<std::optional<Described>> nodes_at(std::string_view level, const Column& column,
                                               bool nominal) {
  if (column.values == 1 && column.missing) return {std::nullopt};
  if (const auto period = period_named(level)) {
    if (column.kind != Kind::date) {
      refuse_level(level, column,
                   "not all of its cells are dates; name any other spelling of a missing one in "
                   "--missing");
    }
    return periods_of(column, *period);
  }
  if (column.kind == Kind::date)
    refuse_level(level, column, "give day, month, quarter, year or decade");
  // Bands have their own taxonomy, in which each is as wide as it says.
  if (!nominal && holds_bands(column)) return std::vector<std::optional<Described>>(column.values);
  const auto revision = diagnoses_in(column);
  // One character of a diagnosis would reach across chapters.
  if (revision && (spells(level, "chapter") || count_in(level) == 1))
    return chapters_of(column, *revision);
  if (revision || holds_codes(column, nominal) || holds_one_code(column, nominal)) {
    const auto length = revision && spells(level, "category") ? 3 : count_in(level);
    if (length) return stems_at(level, column, *length);
    refuse_level(level, column,
                 revision ? "give chapter, category, or the number of characters to keep"
                          : "give the number of characters to keep");
  }
  if (column.kind != Kind::number || nominal)
    refuse_level(level, column, "it holds no dates, numbers or codes, so give it a --taxonomy");
  auto nodes = intervals_of(column, parse_number(trimmed(level)).value_or(0));
  if (nodes.empty())
    refuse_level(level, column,
                 "give an interval's width, which is 1 or 5 times a power of ten; "
                 "if its numbers are codes, say so with --role COL=code");
  return nodes;
}

}  // namespace

Taxonomy build_taxonomy_from(std::string_view level, const Column& column, bool nominal,
                             std::vector<Extent>* extents) {
  std::vector<std::optional<Described>> at_level = nodes_at(level, column, nominal);
  const Coarse is_coarse = coarse_by_form(level, column, is_source_of_codes(column));
  Outline outline = outline_of(column, nominal);
  std::map<std::string, std::uint32_t> added;
  for (Code code = 0; code < column.values; ++code) {
    std::uint32_t& above = outline.draft.above[code];
    const auto& inner = outline.draft.inner;
    while (above != 0 && !is_coarse(inner[above].label)) above = inner[above].parent;
    if (!at_level[code] || inner[above].label == at_level[code]->first) continue;
    const auto [found, is_new] = added.try_emplace(at_level[code]->first);
    if (is_new) found->second = outline.add(above, std::move(*at_level[code]));
    above = found->second;
  }
  return outline.finish(column, extents);
}

std::vector<bool> releasable_nodes(std::string_view level, const Column& column,
                                   const Taxonomy& taxonomy, const Hierarchy* given) {
  const Coarse is_coarse = coarse_labels(level, column, given, is_source_of_codes(column));
  std::vector<bool> releasable(taxonomy.size(), true);
  for (Node node = taxonomy.root(); node-- > 0;) {
    releasable[node] = releasable[taxonomy.parent(node)] && is_coarse(taxonomy.label(node));
  }
  if (given != nullptr) return releasable;
  // Beside `042*`, a bare `42` would say that it is none of the narrower codes.
  for (Node node = taxonomy.leaves(); node < taxonomy.root(); ++node) {
    const std::span<const Node> children = taxonomy.children(node);
    if (std::ranges::all_of(children, [&](Node child) { return releasable[child]; })) continue;
    for (const Node child : children)
      releasable[child] = releasable[child] && !taxonomy.is_leaf(child);
  }
  return releasable;
}

std::optional<Code> finer_value(std::string_view level, const Column& column,
                                const Hierarchy* given) {
  const Coarse is_coarse = coarse_labels(level, column, given, is_release_of_codes(column));
  for (Code code = 0; code < column.values; ++code) {
    if (!is_coarse(column.label(code))) return code;
  }
  return std::nullopt;
}

}  // namespace roughcut
