#include "roughcut/present/evaluation_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "roughcut/files/escape.hpp"
#include "roughcut/present/text_grid.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

using Figure = std::optional<double>;

std::string percent_or_dash(Figure share) {
  return share ? percent(*share) : "-";
}
std::string area_or_dash(Figure area) {
  return area ? fmt::format("{:.3f}", *area) : "-";
}

std::string overall_text(const Evaluation& result) {
  std::string text = fmt::format("Accuracy           {}", percent(result.accuracy));
  if (!result.fold_accuracies.empty()) {
    const auto [worst, best] = std::ranges::minmax(result.fold_accuracies);
    text += fmt::format(" (folds from {} to {})", percent(worst), percent(best));
  }
  text += fmt::format("\nCommonest label    {}\nBalanced accuracy  {}\nAUC                {}\n",
                      percent(result.baseline_accuracy), percent(result.balanced_accuracy),
                      area_or_dash(result.auc));
  text += fmt::format("Average precision  {}", area_or_dash(result.average_precision));
  if (result.event) text += fmt::format(" (by chance {:.3f})", event_rate(result));
  text += fmt::format("\nBrier score        {:.4f}\nCalibration error  {:.3f}\n", result.brier,
                      result.calibration_error);
  const int decimals = result.folds > 0 ? 1 : 0;
  return text + fmt::format("Rules              {0:.{2}f}\nConditions         {1:.{2}f}\n",
                            result.rules, result.conditions, decimals);
}

std::string labels_text(const Evaluation& result) {
  TextGrid grid{{"Label", "Rows", "Precision", "Recall", "F1", "AUC"}};
  for (const Evaluation::Label& label : result.labels) {
    grid.push_back({label.name, grouped(label.rows), percent_or_dash(label.precision),
                    percent_or_dash(label.recall), percent_or_dash(label.f1),
                    area_or_dash(label.auc)});
  }
  return grid_text(grid);
}

std::string tenths_text(const Evaluation& result) {
  if (!result.event) return "";
  TextGrid grid{{"Tenth by risk", "Predicted", "Observed", "Lift", "Found so far"}};
  for (const TenthLine& tenth : tenth_lines(result)) {
    grid.push_back({std::to_string(grid.size()), percent(tenth.predicted), percent(tenth.observed),
                    fmt::format("{:.2f}", tenth.lift), percent(tenth.found)});
  }
  return for_terminal(fmt::format("The risk of {} = {}:", result.target,
                                  result.labels[*result.event].name)) +
         '\n' + grid_text(grid) + '\n';
}

std::string matrix_text(const Evaluation& result) {
  TextGrid grid{{"True \\ predicted"}};
  for (std::size_t label = 0; label < result.labels.size(); ++label) {
    grid.front().push_back(result.labels[label].name);
    std::vector<std::string>& line = grid.emplace_back(1, result.labels[label].name);
    for (const Count rows : result.confusion[label]) line.push_back(grouped(rows));
  }
  return grid_text(grid);
}

std::string mistakes_text(const Evaluation& result) {
  constexpr std::size_t most_shown = 12;
  std::vector<std::tuple<Count, std::size_t, std::size_t>> mistakes;
  for (std::size_t truth = 0; truth < result.labels.size(); ++truth) {
    for (std::size_t given = 0; given < result.labels.size(); ++given) {
      const Count rows = result.confusion[truth][given];
      if (rows > 0 && truth != given) mistakes.emplace_back(-rows, truth, given);
    }
  }
  std::ranges::sort(mistakes);
  mistakes.resize(std::min(mistakes.size(), most_shown));
  TextGrid grid{{"Commonest mistakes", "Rows"}};
  for (const auto& [rows, truth, given] : mistakes) {
    grid.push_back(
        {result.labels[truth].name + " taken for " + result.labels[given].name, grouped(-rows)});
  }
  return grid_text(grid) + "--format json has the whole confusion matrix.\n";
}

std::string blanked_text(const Evaluation& result) {
  TextGrid grid{{"Cells blanked"}, {"Accuracy"}};
  for (const Evaluation::Blanked& blanked : result.blanked) {
    grid[0].push_back(fmt::format("{:.0f}%", blanked.share * 100));
    grid[1].push_back(percent(blanked.accuracy));
  }
  return grid_text(grid);
}

std::string as_text(const Evaluation& result) {
  constexpr std::size_t widest_matrix = 10;
  return fmt::format(
      "{}\n\n{}\n{}{}{}\n{}\n{}", for_terminal(evaluation_headline(result)), overall_text(result),
      result.cost ? paragraph(cost_text(result)) + '\n' : "", tenths_text(result),
      labels_text(result),
      result.labels.size() <= widest_matrix ? matrix_text(result) : mistakes_text(result),
      blanked_text(result));
}

std::string as_csv(const Evaluation& result) {
  std::string text = "measure,label,value\n";
  const auto add = [&](std::string_view measure, std::string_view label, auto value) {
    append_csv_cell(text, measure);
    append_inert_csv_cell(text += ',', label);
    text += fmt::format(",{}\n", value);
  };
  const auto add_if = [&](std::string_view measure, std::string_view label, Figure value) {
    if (value) add(measure, label, *value);
  };
  add("rows", "", result.rows);
  add("accuracy", "", result.accuracy);
  add("balanced_accuracy", "", result.balanced_accuracy);
  add("baseline_accuracy", "", result.baseline_accuracy);
  add_if("auc", "", result.auc);
  add_if("average_precision", "", result.average_precision);
  add("brier", "", result.brier);
  add("calibration_error", "", result.calibration_error);
  int number = 0;
  for (const TenthLine& tenth : tenth_lines(result))
    add(fmt::format("lift_{}", ++number), result.labels[*result.event].name, tenth.lift);
  if (result.cost) {
    add("threshold", "", result.cost->expected.threshold);
    add("cost", "", result.cost->expected.cost);
  }
  add("rules", "", result.rules);
  add("conditions", "", result.conditions);
  for (const Evaluation::Blanked& blanked : result.blanked) {
    add(fmt::format("accuracy_blanked_{:.0f}", blanked.share * 100), "", blanked.accuracy);
  }
  for (std::size_t truth = 0; truth < result.labels.size(); ++truth) {
    const Evaluation::Label& label = result.labels[truth];
    add("rows", label.name, label.rows);
    add_if("precision", label.name, label.precision);
    add_if("recall", label.name, label.recall);
    add_if("f1", label.name, label.f1);
    add_if("auc", label.name, label.auc);
    add_if("average_precision", label.name, label.average_precision);
    for (std::size_t given = 0; given < result.labels.size(); ++given) {
      add("predicted_" + result.labels[given].name, label.name, result.confusion[truth][given]);
    }
  }
  return text;
}

std::string as_json(const Evaluation& result) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](Figure figure) { return figure ? Json(*figure) : Json(); };
  Json json{{"target", result.target},
            {"style", style_names()[static_cast<std::size_t>(result.style)]},
            {"folds", result.folds},
            {"rows", result.rows},
            {"accuracy", result.accuracy},
            {"balanced_accuracy", result.balanced_accuracy},
            {"baseline_accuracy", result.baseline_accuracy},
            {"auc", or_null(result.auc)},
            {"event", result.event ? Json(result.labels[*result.event].name) : Json()},
            {"average_precision", or_null(result.average_precision)},
            {"brier", result.brier},
            {"calibration_error", result.calibration_error},
            {"calibration", Json::array()},
            {"tenths", Json::array()},
            {"rules", result.rules},
            {"conditions", result.conditions},
            {"fold_accuracies", result.fold_accuracies},
            {"confusion", result.confusion}};
  for (const auto& [rows, predicted, observed] : result.calibration)
    json["calibration"].push_back(
        {{"rows", rows}, {"predicted", predicted}, {"observed", observed}});
  for (const auto& [predicted, observed, lift, found] : tenth_lines(result))
    json["tenths"].push_back(
        {{"predicted", predicted}, {"observed", observed}, {"lift", lift}, {"found", found}});
  if (const auto& cost = result.cost) {
    const auto as_object = [](const Evaluation::Threshold& at) {
      return Json{{"threshold", at.threshold},
                  {"flagged", at.flagged},
                  {"caught", at.caught},
                  {"cost", at.cost}};
    };
    json["cost"] = as_object(cost->expected);
    json["cost"].update({{"ratio", cost->ratio},
                         {"baseline", cost->baseline},
                         {"cheapest", as_object(cost->cheapest)}});
  }
  for (const Evaluation::Blanked& blanked : result.blanked) {
    json["blanked"].push_back({{"share", blanked.share}, {"accuracy", blanked.accuracy}});
  }
  for (const Evaluation::Label& label : result.labels) {
    Json roc = Json::array();
    for (const auto& point : label.roc)
      roc.push_back({point.false_positive_rate, point.true_positive_rate});
    json["labels"].push_back({{"label", label.name},
                              {"rows", label.rows},
                              {"predicted", label.predicted},
                              {"precision", or_null(label.precision)},
                              {"recall", or_null(label.recall)},
                              {"f1", or_null(label.f1)},
                              {"auc", or_null(label.auc)},
                              {"average_precision", or_null(label.average_precision)},
                              {"roc", roc}});
  }
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string evaluation_text(const Evaluation& evaluation, Format format) {
  return format == Format::text  ? as_text(evaluation)
         : format == Format::csv ? as_csv(evaluation)
                                 : as_json(evaluation);
}

double event_rate(const Evaluation& evaluation) {
  return double(evaluation.labels[evaluation.event.value()].rows) / double(evaluation.rows);
}

std::vector<TenthLine> tenth_lines(const Evaluation& evaluation) {
  std::vector<TenthLine> lines;
  double found = 0;
  for (const auto& [rows, predicted, observed] : evaluation.tenths) {
    const double lift = observed / event_rate(evaluation);
    found += lift * rows / double(evaluation.rows);
    lines.push_back({predicted, observed, lift, found > 1 - 1e-9 ? 1 : found});
  }
  return lines;
}

std::string cost_text(const Evaluation& evaluation) {
  const auto& [ratio, expected, cheapest, baseline] = evaluation.cost.value();
  std::string text =
      fmt::format("If a miss costs {:g} false alarms, flag a risk of {} or more. That flags {}",
                  ratio, percent(expected.threshold), counted(expected.flagged, "row"));
  if (evaluation.event) {
    text += fmt::format(" and catches {} of {}", grouped(expected.caught),
                        grouped(evaluation.labels[*evaluation.event].rows));
  }
  text += fmt::format(", at a cost of {:.3f} a row, against {:.3f} without the model.",
                      expected.cost, baseline);
  if (cheapest.cost < expected.cost && cheapest.flagged > 0) {
    text += fmt::format(" In hindsight, {} would have cost {:.3f}.", percent(cheapest.threshold),
                        cheapest.cost);
  }
  if (!evaluation.event) return text;
  return text + fmt::format(" With learn --class-weight {}, a model answers so.",
                            shell_word(fmt::format(
                                "{}={:g}", evaluation.labels[*evaluation.event].name, ratio)));
}

std::string evaluation_headline(const Evaluation& evaluation) {
  const std::string& style = style_names()[static_cast<std::size_t>(evaluation.style)];
  const std::string rows =
      fmt::format("{} of {}", counted(evaluation.rows, "row"), evaluation.source);
  if (evaluation.folds == 0)
    return fmt::format("A {} model of {}, tested on {}.", style, evaluation.target, rows);
  return fmt::format("{}-fold cross-validation of {} models of {}, on {}.", evaluation.folds, style,
                     evaluation.target, rows);
}

}  // namespace roughcut
