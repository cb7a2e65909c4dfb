#include "roughcut/effects/model_reach.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "roughcut/job/random.hpp"
#include "roughcut/model/evaluation/ranking.hpp"
#include "roughcut/model/learn.hpp"
#include "roughcut/model/predict.hpp"
#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

constexpr Count most_cells_learned = 40'000;
constexpr Count fewest_rows_learned = 500;
constexpr Count most_rows_learned = 4000;
constexpr Count most_rows_asked = 10'000;
constexpr Count most_rules_learned = 24;
constexpr Count fewest_of_an_answer = 10;
constexpr std::size_t most_values_guessed = 6;
constexpr std::size_t most_features = 200;

/// A row of a sample. Its answer is the place of its value among those guessed, or their number.
struct Drawn {
  Row row = 0;
  Code answer = 0;
  double weight = 0;  ///< The rows that it stands for.
};

// The values to guess, by their folded labels.
std::vector<std::string> values_to_guess(const Subject& subject, std::size_t secret) {
  const Target& target = subject.secrets[secret].target;
  if (!target.whole_column) return {""};
  const std::vector<Count> rows = recorded_rows_by_conclusion(subject, secret);
  std::vector<Code> order(target.conclusions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Code value) { return rows[value]; });
  std::vector<std::string> values;
  for (const Code value : order) {
    if (values.size() < most_values_guessed && rows[value] >= fewest_of_an_answer)
      values.push_back(folded(target.conclusions[value].parts[0].value));
  }
  return values;
}

// Evenly spaced rows of each answer, with equal room for each, so that a rare secret is well seen.
std::vector<Drawn> sample_of(const Subject& subject, std::size_t secret,
                             const std::vector<std::string>& values, Count most) {
  const Target& target = subject.secrets[secret].target;
  std::vector<Code> answers;
  for (const Target::Conclusion& conclusion : target.conclusions) {
    const auto found =
        std::ranges::find(values, target.whole_column ? folded(conclusion.parts[0].value) : "");
    answers.push_back(static_cast<Code>(found - values.begin()));
  }
  answers.push_back(static_cast<Code>(values.size()));
  const Recorded recorded(subject, secret);
  std::vector<double> steps(values.size() + 1);
  for (Row row = 0; row < subject.table.rows; ++row) {
    if (recorded(row))
      steps[answers[target.decisions[row]]] += static_cast<double>(subject.table.weight(row));
  }
  // Among several values the model must know which is the commonest.
  const double all = std::reduce(steps.begin(), steps.end());
  for (double& step : steps)
    step = std::max(1.0, (target.whole_column ? all : 2 * step) / static_cast<double>(most));
  std::vector<double> due(steps.size());
  std::vector<Drawn> sample;
  for (Row row = 0; row < subject.table.rows; ++row) {
    if (!recorded(row)) continue;
    const Code answer = answers[target.decisions[row]];
    for (due[answer] += static_cast<double>(subject.table.weight(row));
         due[answer] >= steps[answer]; due[answer] -= steps[answer]) {
      sample.push_back({row, answer, steps[answer]});
    }
  }
  return sample;
}

// Its cells are codes of the source's column, or one more for an unknown cell.
SheetColumn feature_of(const Column& column, std::size_t number, const std::vector<Code>& cells) {
  SheetColumn feature{.name = "x" + std::to_string(number),
                      .stored_as = column.numbers.empty() ? Kind::text : Kind::number};
  std::map<Code, Code> entries;
  for (const Code cell : cells) {
    const auto [entry, is_new] = entries.try_emplace(cell, entries.size());
    feature.codes.push_back(entry->second);
    if (!is_new) continue;
    if (cell == column.values) {
      feature.add_empty_entry();
    } else if (feature.stored_as == Kind::number) {
      // Only the order counts, and halves are never taken for identifiers or dates.
      feature.numbers.push_back(cell == column.missing ? -0.5 : cell + 0.5);
    } else {
      feature.texts.push_back("value_" + std::to_string(cell));
    }
  }
  return feature;
}

class Guessing {
 public:
  Guessing(const Pairing& pairing, std::vector<Drawn> learned, std::vector<Drawn> asked)
      : pairing_(pairing), learned_(std::move(learned)), asked_(std::move(asked)) {}

  void add_feature(const PairedColumn& column) {
    std::vector<Code> cells;
    for (const Drawn& drawn : learned_) {
      const std::vector<Code>& values = column.meanings[column.after->codes[drawn.row]].values;
      cells.push_back(values.empty() ? column.before->values
                                     : values[random_.below(values.size())]);
    }
    add(training_.sheet, column, std::move(cells));
    cells = {};
    for (const Drawn& drawn : asked_) cells.push_back(column.before->codes[drawn.row]);
    add(questions_, column, std::move(cells));
  }

  /// For each row that is asked about, each answer's probability.
  std::vector<std::vector<double>> probabilities(std::size_t answers, Job& job) && {
    SheetColumn& target = training_.sheet.columns.emplace_back(SheetColumn{.name = "secret"});
    for (std::size_t answer = 0; answer < answers; ++answer)
      target.texts.push_back(std::string("answer_") + static_cast<char>('a' + answer));
    for (const Drawn& drawn : learned_) target.codes.push_back(drawn.answer);
    const LearnOptions options{
        .target = "secret", .style = Style::vote, .limits = {.max_rules = most_rules_learned}};
    // Its notices would speak of columns that the user never saw.
    Job quiet({.threads = static_cast<Count>(job.threads())});
    const Model model = learn(training_, options, quiet);
    job.check();
    const Predictions predictions = predict(model, questions_, {.probabilities = true}, quiet);
    std::vector<std::vector<double>> result(asked_.size(), std::vector<double>(answers));
    for (std::size_t at = 0; at < predictions.probabilities.size(); ++at) {
      const auto answer =
          static_cast<std::size_t>(model.target.values[at % model.labels()].back() - 'a');
      result[at / model.labels()][answer] = predictions.probabilities[at];
    }
    return result;
  }

 private:
  // The reader does not know a cell that holds a secret, and its absence must not tell either.
  void add(Sheet& sheet, const PairedColumn& column, std::vector<Code> cells) {
    const auto is_secret = [&](Code cell) {
      return cell < column.before->values && pairing_.source.is_secret(column.index, cell);
    };
    std::vector<Code> others = cells;
    std::erase_if(others, is_secret);
    for (Code& cell : cells) {
      if (is_secret(cell))
        cell = others.empty() ? column.before->values : others[random_.below(others.size())];
    }
    sheet.columns.push_back(feature_of(*column.before, sheet.columns.size(), cells));
  }

  const Pairing& pairing_;
  std::vector<Drawn> learned_;
  std::vector<Drawn> asked_;
  Dataset training_;
  Sheet questions_;
  Random random_{1};
};

/// Rows that got one score: how many, and how many of those the guess is right for.
struct Guesses {
  double rows = 0;
  double right = 0;
};

double best_tenth_of(const std::map<double, Guesses, std::greater<>>& by_score, double rows) {
  double left = rows / 10;
  double right = 0;
  for (const auto& [score, guesses] : by_score) {
    const double taken = std::min(left, guesses.rows);
    right += taken * guesses.right / guesses.rows;
    left -= taken;
  }
  return right / (rows / 10);
}

}  // namespace

std::optional<ModelReach> model_reach(const Pairing& pairing, std::size_t secret, Job& job) {
  std::vector<const PairedColumn*> features;
  for (const PairedColumn& column : pairing.known) {
    if (!column.before->names_rows && column.before->values > 1 && features.size() < most_features)
      features.push_back(&column);
  }
  const std::vector<std::string> values = values_to_guess(pairing.source, secret);
  if (features.empty() || values.empty()) return std::nullopt;
  const Count room = std::clamp<Count>(most_cells_learned / std::ssize(features),
                                       fewest_rows_learned, most_rows_learned);
  std::vector<Drawn> learned = sample_of(pairing.release, secret, values, room);
  const std::vector<Drawn> asked = sample_of(pairing.source, secret, values, most_rows_asked);
  const Count first = std::ranges::count(learned, 0, &Drawn::answer);
  if (std::min(first, std::ssize(learned) - first) < fewest_of_an_answer || asked.empty())
    return std::nullopt;

  Guessing guessing(pairing, std::move(learned), asked);
  for (const PairedColumn* column : features) guessing.add_feature(*column);
  const std::vector<std::vector<double>> chances =
      std::move(guessing).probabilities(values.size() + 1, job);

  std::map<double, Guesses, std::greater<>> by_score;
  std::vector<Scored> scored;
  Guesses all;
  for (std::size_t at = 0; at < asked.size(); ++at) {
    const auto guess = std::max_element(chances[at].begin(), chances[at].end() - 1);
    const auto [row, answer, weight] = asked[at];
    Guesses& guesses = by_score[*guess];
    guesses.rows += weight;
    guesses.right += guess - chances[at].begin() == answer ? weight : 0;
    all.rows += weight;
    all.right += answer == 0 ? weight : 0;
    scored.push_back({*guess, answer == 0 ? 1 : -1});
  }
  const SecretTarget& target = pairing.source.secrets[secret];
  ModelReach reach{target.text(), all.right / all.rows, best_tenth_of(by_score, all.rows)};
  const Ranking ranking(std::move(scored));
  if (!target.target.whole_column && ranking.has_both_sides()) reach.auc = ranking.auc();
  return reach;
}

}  // namespace roughcut
