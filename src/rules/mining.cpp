#include "roughcut/rules/mining.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/rules/definitions.hpp"
#include "roughcut/rules/listing.hpp"
#include "roughcut/search/item_index.hpp"
#include "roughcut/table/classes.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut {
namespace {

using RuleTest = std::function<bool(const RuleView&)>;
using ItemMarks = std::vector<bool>;

// Passes the rules that have an item from each of the sets.
RuleTest uses_each(std::vector<ItemMarks> sets) {
  if (sets.empty()) return {};
  return [sets = std::move(sets)](const RuleView& rule) {
    return std::ranges::all_of(sets, [&](const ItemMarks& set) {
      return std::ranges::any_of(rule.items, [&](Item item) { return set[item]; });
    });
  };
}

RuleTest uses_columns(const Question& question, const Itemized& data,
                      const std::vector<std::string>& names) {
  std::vector<ItemMarks> sets;
  for (const std::string& name : names) {
    const std::size_t column = condition_column(question, name, "--must-use");
    ItemMarks& set = sets.emplace_back();
    for (const ItemMeaning& condition : data.vocabulary.conditions) {
      set.push_back(condition.column == column);
    }
  }
  return uses_each(std::move(sets));
}

// The basket item or node of that name, and all under it.
ItemMarks items_under(const Itemized& data, const std::string& name, std::string_view option) {
  Strings labels;
  for (const ItemMeaning& condition : data.vocabulary.conditions) labels.push_back(condition.label);
  const auto named = find_name(name, labels);
  if (!named) {
    throw InputError(fmt::format("{} names {}, which is in no basket; {}", option, in_quotes(name),
                                 suggestion(name, labels)));
  }
  ItemMarks marks(labels.size());
  for (Item item = *named; item < labels.size(); ++item) {
    const Item parent = data.rows.parents[item];
    marks[item] = item == *named || (parent != no_item && marks[parent]);
  }
  return marks;
}

// A node above one of them goes too, since it would stand for that item.
void set_aside(ItemRows& rows, ItemMarks items) {
  for (auto item = static_cast<Item>(items.size()); item-- > 0;) {
    if (items[item] && rows.parents[item] != no_item) items[rows.parents[item]] = true;
  }
  for (Item& parent : rows.parents) {
    if (parent != no_item && items[parent]) parent = no_item;
  }
  std::size_t kept = 0;
  std::size_t at = 0;
  for (std::size_t& end : rows.starts) {
    for (; at < end; ++at) {
      if (!items[rows.items[at]]) rows.items[kept++] = rows.items[at];
    }
    end = kept;
  }
  rows.items.resize(kept);
}

RuleSet declarations_of(const Question& question, const MiningOptions& options) {
  RuleSet declarations{.missing = options.question.table.cells.missing};
  for (const std::size_t column : question.columns) {
    const std::optional<Taxonomy>& taxonomy = question.taxonomies[column];
    if (taxonomy) define_nodes(declarations, question.table.columns[column].name, *taxonomy);
  }
  define_target(declarations, question.target, question.table, question.taxonomies);
  declarations.forms = question.forms;
  return declarations;
}

Itemized basket_items(const Dataset& data, const RulesOptions& options, RuleSet& declarations,
                      Job& job) {
  const QuestionOptions& question = options.mining.question;
  const Baskets baskets = read_baskets(data.sheet, options.baskets, question.table, job);
  const auto taxonomy = given_taxonomy(data, baskets);
  if (taxonomy) define_nodes(declarations, "", *taxonomy);
  job.check();
  Itemized items;
  if (question.target.empty()) {
    items = itemize(baskets, taxonomy);
  } else {
    const Target target = find_target(question.target, baskets, taxonomy);
    define_target(declarations, target, baskets, taxonomy);
    items = itemize(baskets, taxonomy, target);
  }
  job.check();
  // All are found first, since setting one aside cuts the tree.
  std::vector<ItemMarks> unused;
  unused.reserve(options.mining.must_not_use.size());
  for (const std::string& name : options.mining.must_not_use)
    unused.push_back(items_under(items, name, "--must-not-use"));
  for (ItemMarks& marks : unused) set_aside(items.rows, std::move(marks));
  return items;
}

// A default rule belongs to a projection if its rows are pure, or are just one class there.
RuleTest ends_at_projection(const ItemRows& rows, Job& job) {
  std::vector<std::vector<Code>> columns(rows[0].size(), std::vector<Code>(rows.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t at = 0; at < columns.size(); ++at) columns[at][row] = rows[row][at];
  }
  Classes classes =
      classes_of(std::vector<std::span<const Code>>(columns.begin(), columns.end()), rows.size());
  std::vector<Count> sizes(classes.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    sizes[classes.of_row[row]] += rows.weights[row];

  return [classes = std::move(classes), sizes = std::move(sizes),
          index = std::make_shared<ItemIndex>(rows, 1, true, job)](const RuleView& rule) {
    if (rule.count == rule.covered) return true;
    Word bits = 0;
    const std::size_t word = index->find(rule.items, no_item, {0, index->words()}, bits);
    const Row first = index->row(word * word_bits + std::countr_zero(bits));
    return sizes[classes.of_row[first]] == rule.covered;
  };
}

}  // namespace

Question table_question(const Dataset& data, const MiningOptions& options, Job& job) {
  Question question = prepare_question(data, options.question, job);
  for (const std::string& name : options.must_not_use) {
    const std::size_t column = question.table.column_index(name, "--must-not-use");
    if (is_left_out(question.table, question.taxonomies, column)) continue;
    std::erase(question.columns, condition_column(question, name, "--must-not-use"));
  }
  return question;
}

MinedRules mine_question(Question question, const RulesOptions& options, Job& job,
                         const RuleStream& stream, const RuleFinder& finder) {
  const Itemized items = itemize(question);
  const ListingPlan plan{.source = question.table.source,
                         .goal = options.all ? Goal::all : Goal::minimal,
                         .accept = uses_columns(question, items, options.mining.must_use),
                         .finder = finder,
                         .declarations = declarations_of(question, options.mining)};
  question = {};  // The search can use its memory.
  return list_rules(items, plan, options.mining, job, stream);
}

MinedRules mine_rules(const Dataset& data, const RulesOptions& options, Job& job,
                      const RuleStream& stream) {
  if (!holds_baskets(data.sheet, options.baskets)) {
    return mine_question(table_question(data, options.mining, job), options, job, stream);
  }
  ListingPlan plan{data.sheet.source, options.all ? Goal::all : Goal::minimal};
  const Itemized items = basket_items(data, options, plan.declarations, job);
  std::vector<ItemMarks> sets;
  sets.reserve(options.mining.must_use.size());
  for (const std::string& name : options.mining.must_use) {
    sets.push_back(items_under(items, name, "--must-use"));
  }
  plan.accept = uses_each(std::move(sets));
  return list_rules(items, plan, options.mining, job, stream);
}

MinedRules mine_defaults(const Dataset& data, const DefaultsOptions& options, Job& job,
                         const RuleStream& stream) {
  if (data.sheet.basket_lines) {
    throw InputError("default rules need a table with columns; for baskets, use `rules`");
  }
  return mine_question(table_question(data, options.mining, job), options, job, stream);
}

MinedRules mine_question(const Question& question, const DefaultsOptions& options, Job& job,
                         const RuleStream& stream, const RuleFinder& finder) {
  ListingPlan plan{.source = question.table.source,
                   .goal = Goal::defaults,
                   .finder = finder,
                   .declarations = declarations_of(question, options.mining)};
  const Itemized items = itemize(question);
  plan.accept = uses_columns(question, items, options.mining.must_use);
  if (options.blocks) plan.blocks_from = &items;
  if (!options.projection) return list_rules(items, plan, options.mining, job, stream);

  // Blocks come from the columns outside the projection too, so the items stay those of all
  // columns.
  std::vector<bool> projected(question.table.columns.size());
  for (const std::string& name : *options.projection) {
    projected[condition_column(question, name, "--projection")] = true;
  }
  ItemMarks left_out;
  for (const ItemMeaning& condition : items.vocabulary.conditions) {
    left_out.push_back(!projected[condition.column]);
  }
  Itemized projection = items;
  set_aside(projection.rows, left_out);
  plan.accept = [uses = plan.accept, ends = ends_at_projection(projection.rows, job)](
                    const RuleView& rule) { return (!uses || uses(rule)) && ends(rule); };
  return list_rules(projection, plan, options.mining, job, stream);
}

}  // namespace roughcut
