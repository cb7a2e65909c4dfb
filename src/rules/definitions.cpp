#include "roughcut/rules/definitions.hpp"

#include <algorithm>
#include <vector>

#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

RuleSet::Definition definition_of(const std::string& column, const Taxonomy& taxonomy, Node node) {
  RuleSet::Definition definition{column, std::string(taxonomy.label(node))};
  for (const Code value : taxonomy.values_under(node))
    definition.values.emplace_back(taxonomy.label(value));
  return definition;
}

void add_definition(RuleSet& rules, RuleSet::Definition definition) {
  const bool is_known = std::ranges::any_of(rules.definitions, [&](const auto& other) {
    return other.column == definition.column && other.node == definition.node;
  });
  if (!is_known) rules.definitions.push_back(std::move(definition));
}

void define_parts(RuleSet& rules, const Target::Conclusion& conclusion, const std::string& name,
                  const Column& column, const std::optional<Taxonomy>& taxonomy) {
  for (const Target::Conclusion::Part& part : conclusion.parts) {
    if (part.column != name || conclusion.is_pattern(part)) continue;
    const std::optional<Node> node = taxonomy ? taxonomy->find_inner(part.value) : std::nullopt;
    RuleSet::Definition definition =
        node ? definition_of(name, *taxonomy, *node) : RuleSet::Definition{name, part.value};
    const std::string key = folded(part.value);
    for (Code code = 0; code < column.texts.size(); ++code) {
      if (folded(column.texts[code]) == key) definition.values.emplace_back(column.texts[code]);
    }
    if (node || definition.values.size() > 1) add_definition(rules, std::move(definition));
  }
}

}  // namespace

void define_node(RuleSet& rules, const std::string& column, const Taxonomy& taxonomy, Node node) {
  add_definition(rules, definition_of(column, taxonomy, node));
}

void define_nodes(RuleSet& rules, const std::string& column, const Taxonomy& taxonomy) {
  for (Node node = taxonomy.leaves(); node < taxonomy.root(); ++node) {
    rules.definitions.push_back(definition_of(column, taxonomy, node));
  }
}

void define_target(RuleSet& rules, const Target& target, const Table& table,
                   const Taxonomies& taxonomies) {
  if (target.whole_column) return;
  for (const std::size_t index : target.columns) {
    const Column& column = table.columns[index];
    define_parts(rules, target.conclusions[0], column.name, column, taxonomies[index]);
  }
}

void define_target(RuleSet& rules, const Target& target, const Baskets& baskets,
                   const std::optional<Taxonomy>& taxonomy) {
  define_parts(rules, target.conclusions[0], "", baskets.items, taxonomy);
}

}  // namespace roughcut
