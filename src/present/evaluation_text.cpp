#include "roughcut/present/evaluation_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "roughcut/files/escape.hpp"
#include "roughcut/present/text_grid.hpp"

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
      "{}\n\n{}\n{}\n{}\n{}", for_terminal(evaluation_headline(result)), overall_text(result),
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
            {"rules", result.rules},
            {"conditions", result.conditions},
            {"fold_accuracies", result.fold_accuracies},
            {"confusion", result.confusion}};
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
