#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/model/learn.hpp"
#include "roughcut/model/one_against_rest.hpp"
#include "roughcut/model/training_rows.hpp"
#include "roughcut/model/whole_weights.hpp"
#include "roughcut/model/written_rules.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/value_profile.hpp"
#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut {
namespace {

/// The target's place in the table. For COL=VALUE, that column becomes the two labels.
std::size_t settle_target(const Dataset& data, const std::string& target, const CellOptions& cells,
                          const RuleSet* written, Training& training) {
  const Sheet& sheet = data.sheet;
  Table& table = training.table;
  const Strings names = sheet.names();
  if (!find_name(target, names) && target.find_first_of("=<>") != std::string::npos) {
    TwoLabels labels = one_against_rest(data, target, written, table);
    training.split = std::move(labels.split);
    return labels.column;
  }
  const std::size_t index = sheet.column_index(target, "--target");
  const std::string& name = sheet.columns[index].name;
  const auto found = std::ranges::find(table.columns, name, &Column::name);
  if (found == table.columns.end()) {
    throw InputError(
        fmt::format("the target {} cannot also be in --ignore or --weight", in_quotes(name)));
  }
  if (sheet.columns[index].declared_text && found->kind != Kind::text) {
    // Labels that came as strings go back as strings, even if they spell numbers.
    const Sheet kept = table.source_rows.empty() ? Sheet() : take_rows(sheet, table.source_rows);
    *found = read_column(table.source_rows.empty() ? sheet : kept, index, cells, Kind::text);
  }
  return static_cast<std::size_t>(found - table.columns.begin());
}

void drop_unlabelled_rows(Table& table, std::size_t target_index, Job& job) {
  const Column& target = table.columns[target_index];
  if (!target.missing) return;
  std::vector<Row> rows;
  std::vector<Count> weights;
  for (Row row = 0; row < table.rows; ++row) {
    if (target.codes[row] == target.missing) continue;
    rows.push_back(row);
    if (!table.weights.empty()) weights.push_back(table.weights[row]);
  }
  if (rows.empty()) {
    throw InputError(
        fmt::format("{}: column {} is missing in every row, so there is nothing to learn",
                    table.source, in_quotes(target.name)));
  }
  Table labelled = take_rows(table, rows, std::move(weights), job);
  job.notice(fmt::format("rows with no {} are left out: {} of {}", in_quotes(target.name),
                         table.total_weight - labelled.total_weight, table.total_weight));
  table = std::move(labelled);
}

std::vector<double> balanced_weights(const Training& training) {
  const Column& target = training.target;
  const double fair_share = static_cast<double>(training.table.total_weight) / target.values;
  std::vector<double> weights;
  for (const Count rows : rows_by_value(training.table, target)) {
    weights.push_back(fair_share / static_cast<double>(rows));
  }
  return weights;
}

std::vector<double> label_weights(const Training& training, const std::vector<std::string>& given) {
  constexpr double least = 1e-9;
  constexpr double most = 1e9;
  const Column& target = training.target;
  std::vector<double> weights = std::ranges::count(given, "balanced") > 0
                                    ? balanced_weights(training)
                                    : std::vector<double>(target.values, 1.0);
  Strings labels;
  for (Code label = 0; label < target.values; ++label) labels.push_back(target.label(label));
  for (const std::string& entry : given) {
    if (entry == "balanced") continue;
    const std::size_t sign = entry.rfind('=');
    const auto weight =
        sign == std::string::npos ? std::nullopt : parse_number(entry.substr(sign + 1));
    if (!weight || *weight < least || *weight > most) {
      throw InputError(
          fmt::format("--class-weight takes balanced, or LABEL=W with W from 1e-9 to 1e9, not {}",
                      in_quotes(entry)));
    }
    const std::string wanted = entry.substr(0, sign);
    std::optional<std::size_t> label = target.find(wanted);
    if (!label) label = find_name(wanted, labels);
    if (!label) {
      throw InputError(fmt::format("--class-weight: column {} has no value {}; {}",
                                   in_quotes(target.name), in_quotes(wanted),
                                   suggestion(wanted, labels)));
    }
    weights[*label] *= *weight;
  }
  return weights;
}

/// Many whole numbers may be class codes; many fractions are a measurement.
void check_for_quantity(const Column& target, const std::string& source, Job& job) {
  constexpr Code most_usual = 100;
  if (target.kind != Kind::number || target.values <= most_usual) return;
  const std::string finding =
      fmt::format("column {} has {} different numbers, and a model predicts labels, not quantities",
                  in_quotes(target.name), target.values);
  if (std::ranges::any_of(target.numbers,
                          [](double number) { return number != std::floor(number); })) {
    throw InputError(
        fmt::format("{0}: {1}; name a threshold, as in --target '{2}>={3}', ask findings what "
                    "moves its mean, or keep each as a label with --nominal {2}",
                    source, finding, target.name, target.label(target.values / 2)));
  }
  job.notice(finding + "; each is taken as a label, which is slow");
}

void check_options(const LearnOptions& options, Style style) {
  const auto refuse_if = [](bool is_wrong, const char* message) {
    if (is_wrong) throw InputError(message);
  };
  const bool is_validity = style == Style::validity;
  refuse_if(options.target.empty() && !options.written,
            "name the column to predict with --target COL");
  refuse_if(!options.from.empty() && !options.written,
            "--from cannot be used here; learn from the rules on one machine");
  refuse_if(options.extend && !options.written,
            "--extend adds to written rules; name them with --from FILE.rules");
  refuse_if(is_validity && options.written,
            "--style validity orders its own rules, so it takes no --from; leave out --style");
  refuse_if(is_validity && !options.class_weights.empty(),
            "--style validity goes by the rules' true counts, so it takes no --class-weight; use "
            "another style");
  refuse_if(!is_validity && options.min_confidence,
            "--min-confidence is only for --style validity; the other styles choose their own");
  refuse_if(!is_validity && !options.cuts.cuts.empty(),
            "--cuts is only for --style validity; the other styles choose their own");
  refuse_if(!adds_weights(style) && !(options.increasing.empty() && options.decreasing.empty()),
            "--increasing and --decreasing are for --style points and vote");
}

void require_two_labels(const Training& training, std::string_view option) {
  const Column& target = training.target;
  if (target.values == 2) return;
  throw InputError(fmt::format(
      "{} is about the risk of one label against another, and column {} has {} {}; {}", option,
      in_quotes(target.name), target.values, target.values == 1 ? "value" : "values",
      target.values == 1
          ? "with one class there is no risk to learn"
          : fmt::format("name one, as in --target {}={}", target.name, target.label(0))));
}

void set_directions(const std::vector<std::string>& names, int direction, Training& training) {
  const std::string_view option = direction > 0 ? "--increasing" : "--decreasing";
  for (const std::string& name : names) {
    require_two_labels(training, option);
    const std::size_t index = training.table.column_index(name, option);
    const Column& column = training.table.columns[index];
    if (column.kind == Kind::text) {
      throw InputError(
          fmt::format("{}: column {} holds text, which has no order; give it as numbers", option,
                      in_quotes(column.name)));
    }
    training.directions.resize(training.table.columns.size());
    if (std::exchange(training.directions[index], direction) == -direction) {
      throw InputError(fmt::format("column {} is in both --increasing and --decreasing",
                                   in_quotes(column.name)));
    }
  }
}

/// Leaves a sample in which the rows have whole weights, in proportion to `weights`.
void draw_by_weight(std::span<const double> weights, std::size_t target, Table& table, Job& job) {
  if (effective_rows(weights) == 0)
    throw InputError(fmt::format("{}: every row with a label has weight 0", table.source));
  const Column& labels = table.columns[target];
  const std::vector<double> chances = chances_of_draw(weights, labels);
  const Count total = std::llround(std::reduce(chances.begin(), chances.end()));
  std::vector<Count> whole = whole_weights(chances, total, table, labels, job);
  if (std::ranges::count(whole, 1) == std::ssize(whole)) return;
  job.notice(
      fmt::format("the weights are a sample's, so the counts are not of lines: they are of {} rows "
                  "drawn by weight, which tell about as much as the {} lines do",
                  std::reduce(whole.begin(), whole.end()), table.rows));
  std::vector<Row> rows;
  for (Row row = 0; row < table.rows; ++row) {
    if (whole[row] > 0) rows.push_back(row);
  }
  std::erase(whole, 0);
  table = take_rows(table, rows, std::move(whole), job);
}

/// Reads again the columns that the written rules would have read in another way.
void read_as_rules_say(const RuleSet& rules, const Sheet& sheet, CellOptions cells, Table& table) {
  const Sheet kept = table.source_rows.empty() ? Sheet() : take_rows(sheet, table.source_rows);
  for (Column& column : table.columns) {
    const ColumnForm form = form_of(rules, column.name);
    if (form.is_text || form.conventions != Conventions()) {
      cells.earlier = form.conventions;
      Column again = read_column(table.source_rows.empty() ? sheet : kept,
                                 sheet.column_index(column.name, "--from"), cells,
                                 form.is_text ? Kind::text : column.kind);
      again.role = column.role;
      again.role_reason = column.role_reason;
      again.names_rows = column.names_rows;
      column = std::move(again);
    }
    refuse_other_scale(rules, column, table.source);
  }
}

// With sampling weights, every row is read, and weighed once its label is known.
std::size_t read_labelled_rows(const Dataset& data, const LearnOptions& options, Training& training,
                               Job& job) {
  TableOptions reading = options.table;
  if (options.written) {
    const std::vector<std::string>& more = options.written->missing;
    reading.cells.missing.insert(reading.cells.missing.end(), more.begin(), more.end());
  }
  const std::vector<double> fractions = relative_weights(data.sheet, reading, options.weight_is);
  if (!fractions.empty()) reading.ignore.push_back(std::exchange(reading.weight, ""));
  Table& table = training.table = read_table(data.sheet, reading, job);
  if (options.written) read_as_rules_say(*options.written, data.sheet, reading.cells, table);
  const std::size_t target = settle_target(
      data, options.target.empty() ? target_of(options.written.value(), table) : options.target,
      reading.cells, options.written ? &*options.written : nullptr, training);
  std::vector<double> of_labelled;
  for (Row row = 0; row < fractions.size(); ++row) {
    const Column& labels = table.columns[target];
    if (labels.codes[row] != labels.missing) of_labelled.push_back(fractions[row]);
  }
  drop_unlabelled_rows(table, target, job);
  training.is_drawn = !fractions.empty();
  if (training.is_drawn) draw_by_weight(of_labelled, target, table, job);
  return target;
}

}  // namespace

Training read_training(const Dataset& data, const LearnOptions& options, Job& job) {
  Training training{
      .limits = options.limits,
      .style = options.written ? style_of(*options.written, options.style) : options.style,
      .learns_rules = !options.written || options.extend};
  check_options(options, training.style);
  if (data.sheet.basket_lines) {
    throw InputError(
        "a model learns from a table with a target column, not from baskets; `findings` and "
        "`rules` take those");
  }
  const std::size_t target = read_labelled_rows(data, options, training, job);
  Table& table = training.table;
  training.target = std::move(table.columns[target]);
  table.columns.erase(table.columns.begin() + static_cast<std::ptrdiff_t>(target));
  const bool nominal = table.nominal[target];
  table.nominal.erase(table.nominal.begin() + static_cast<std::ptrdiff_t>(target));
  if (training.target.values > max_labels) {
    throw InputError(fmt::format(
        "{}: column {} has {} different values, and a model tells at most {} apart; group them, or "
        "name one with --target COL=VALUE",
        table.source, in_quotes(training.target.name), training.target.values, max_labels));
  }
  if (!nominal) check_for_quantity(training.target, table.source, job);
  if (training.style == Style::points) require_two_labels(training, "--style points");
  training.taxonomies = given_taxonomies(data, table);
  training.label_weights = label_weights(training, options.class_weights);
  training.event = event_label({.kind = training.target.kind,
                                .values = known_labels(training.target),
                                .split = training.split},
                               rows_by_value(table, training.target));
  set_directions(options.increasing, 1, training);
  set_directions(options.decreasing, -1, training);
  if (options.written) bind_written_rules(*options.written, training, job);
  if (training.learns_rules) leave_out_identifiers(table, training.taxonomies, {}, job);
  return training;
}

}  // namespace roughcut
