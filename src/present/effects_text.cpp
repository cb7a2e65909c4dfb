#include "roughcut/present/effects_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "roughcut/present/format.hpp"
#include "roughcut/present/text_grid.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_listed_in_a_sentence = 5;

std::string most_hidden_sentence(const ReleaseEffects& effects) {
  const auto column =
      std::ranges::max_element(effects.distributions, {}, &ColumnDistribution::most_hidden_by);
  if (column == effects.distributions.end() || !column->most_hidden) return "";
  const ColumnDistribution::Bin& bin = *column->most_hidden;
  return fmt::format(
      "Hidden most out of proportion: {} = {}, in {} of its rows, against {} for the column.",
      column->name, bin.label, percent(Fraction{bin.before - bin.after, bin.before}.value()),
      percent(Fraction{column->too_coarse, column->rows}.value()));
}

// A secret's shift is meant, and must not crowd out the one that would mislead a study.
std::string shift_sentence(const ReleaseEffects& effects, bool of_secret) {
  const auto largest = std::ranges::find(effects.shifts, of_secret, &RateShift::is_secret);
  if (largest == effects.shifts.end() || largest->size < 1e-6) return "";
  const RateShift& shift = *largest;
  const RateShift::Bin& bin = shift.bins[shift.worst];
  return fmt::format(
      "Largest shift of a {}: where {} = {}, the {} of {} goes from {} in {} to {} in {}.",
      of_secret ? "secret" : "kept column", shift.by, bin.label, shift.is_mean ? "mean" : "rate",
      shift.outcome, rate_text(bin.before, shift.is_mean), counted(bin.rows, "row"),
      rate_text(bin.after.value_or(0), shift.is_mean), grouped(bin.rows_after));
}

std::string outcome_sentence(const std::vector<std::string>& names) {
  if (names.empty()) return "";
  const bool one = names.size() == 1;
  return fmt::format(
      "{} {} generalized. --keep would save {}, which assumes that no reader knows {} of anyone.",
      listed(names, most_listed_in_a_sentence),
      one ? "looks like an outcome, and was" : "look like outcomes, and were", one ? "it" : "them",
      one ? "it" : "them");
}

// One of several goes by its number in the promise.
std::string short_name(const ReleaseEffects& effects, const std::string& secret) {
  const std::vector<KeptExposure::Learned>& all = effects.if_kept_known.learned;
  if (all.size() == 1) return secret;
  return fmt::format("secret {}", std::ranges::find(all, secret, &KeptExposure::Learned::secret) -
                                      all.begin() + 1);
}

std::string kept_sentence(const ReleaseEffects& effects) {
  const KeptExposure& exposure = effects.if_kept_known;
  std::vector<std::string> learned;
  learned.reserve(exposure.learned.size());
  for (const auto& [secret, people] : exposure.learned) {
    if (people == 0) continue;
    learned.push_back(fmt::format("on {} for {}", short_name(effects, secret),
                                  counted(people, "person", "people")));
  }
  const std::string passing = "pass the bound " + listed(learned, most_listed_in_a_sentence);
  const bool has_several = exposure.learned.size() > 1;
  if (exposure.columns.empty())
    return has_several && !learned.empty()
               ? fmt::format("A reader who knew a person's other secrets could {}.", passing)
               : "";
  const std::string kept = listed(exposure.columns, most_listed_in_a_sentence);
  if (exposure.singled_out == 0 && learned.empty())
    return fmt::format("A reader who also knew {} could single out nobody, and pass no bound.",
                       kept);
  return fmt::format(
      "A reader who also knew {} could single out {}{}.", kept,
      counted(exposure.singled_out, "person", "people"),
      learned.empty() ? "" : (has_several ? " and, with the other secrets, " : ", and ") + passing);
}

std::string model_sentence(const ReleaseEffects& effects) {
  if (effects.models.empty()) return "";
  std::vector<std::string> parts;
  parts.reserve(effects.models.size());
  for (const ModelReach& model : effects.models) {
    parts.push_back(fmt::format("{} in {}, against {} of all", short_name(effects, model.secret),
                                rate_text(model.best_tenth), rate_text(model.base_rate)));
  }
  return fmt::format("In the tenth that it suspects most, a model fitted to the release finds {}.",
                     fmt::join(parts, "; "));
}

std::string risk_sentence(const ReleaseEffects& effects) {
  const Risks& risks = effects.risks_after;
  const auto chance = [](const Risks::Chance& one) {
    return fmt::format("{} at most and {} on average", rate_text(one.highest), rate_text(one.mean));
  };
  if (!effects.has_sampling_weights) {
    return fmt::format("The chance of picking out a person's row is {}.", chance(risks.prosecutor));
  }
  return fmt::format(
      "The chance of picking out a person's row is {}; for a reader who does not know who was "
      "surveyed, {}. Expected re-identifications: {}.",
      chance(risks.prosecutor), chance(risks.journalist),
      rate_text(risks.expected_reidentifications, true));
}

}  // namespace

std::string rate_text(double rate, bool is_mean) {
  const double number = is_mean ? rate : 100 * rate;
  if (!is_mean && (rate == 0 || rate >= 0.01)) return percent(rate);
  if (std::abs(number) >= 1000 && std::abs(number) < 1e15) return grouped(std::llround(number));
  const int digits = is_mean ? 3 : 2;
  const int decimals =
      number == 0
          ? 0
          : std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(number)))), 0,
                       12);
  return fmt::format("{:.{}f}{}", number, decimals, is_mean ? "" : "%");
}

std::vector<std::string> effects_sentences(const ReleaseEffects& effects) {
  std::vector<std::string> sentences{
      most_hidden_sentence(effects), shift_sentence(effects, false),
      shift_sentence(effects, true), outcome_sentence(effects.generalized_outcomes),
      kept_sentence(effects),        model_sentence(effects),
      risk_sentence(effects)};
  std::erase(sentences, "");
  return sentences;
}

std::string effects_text(const ReleaseEffects& effects) {
  std::string text = "\nWhat the release did (--report has more):\n";
  for (const std::string& sentence : effects_sentences(effects))
    text += paragraph("  " + sentence, "    ");
  return text;
}

std::string comparison_text(const SourceComparison& comparison) {
  std::string text =
      '\n' +
      paragraph(
          comparison.truthful
              ? fmt::format("TRUTHFUL: it has every row of {}, and each cell stands for its value.",
                            comparison.source)
              : fmt::format("NOT TRUTHFUL as a release of {}:", comparison.source));
  for (const std::string& fault : comparison.faults) text += paragraph("  " + fault, "    ");
  if (!comparison.truthful) return text;
  TextGrid grid{{"Column", "Loss"}};
  std::vector<std::string> means;
  for (const auto& [name, loss, holds_means] : comparison.columns) {
    grid.push_back({name, fmt::format("{:.4f}", loss)});
    if (holds_means) means.push_back(name);
  }
  if (!means.empty()) {
    text +=
        paragraph(fmt::format("Of the means in {}, only their own mean and variance are checked.",
                              listed(means, most_listed_in_a_sentence)));
  }
  text += fmt::format("Loss (spread): {:.4f}.\n\n{}", comparison.loss, grid_text(grid));
  if (!comparison.omitted_columns.empty()) {
    text += '\n' + paragraph(fmt::format(
                       "Left out, and no part of the loss: {}.",
                       listed(comparison.omitted_columns, 4 * most_listed_in_a_sentence)));
  }
  return comparison.effects ? text + effects_text(*comparison.effects) : text;
}

}  // namespace roughcut
