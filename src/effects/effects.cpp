#include "roughcut/effects/effects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/effects/comparison.hpp"
#include "roughcut/effects/model_reach.hpp"
#include "roughcut/effects/rate_shifts.hpp"
#include "roughcut/effects/risks.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/priced_columns.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

// By its name, or because it has a few labels and comes last, where tables keep their outcome.
bool looks_like_outcome(const PairedColumn& column, const Subject& source) {
  constexpr Code most_labels = 4;
  const bool is_last = column.index + 1 == source.table.columns.size();
  return !source.holds_secret(column.index) && (is_named_as_outcome(column.before->name) ||
                                                (is_last && column.before->values <= most_labels));
}

ReleaseEffects effects_of(const Pairing& pairing, Job& job) {
  job.begin("measuring what the release did");
  const Subject& source = pairing.source;
  std::vector<BinnedColumn> bins(pairing.known.size());
  for_each_column(bins.size(), source.table.rows, job,
                  [&](std::size_t place) { bins[place] = binned(pairing.known[place], pairing); });
  ReleaseEffects effects{.shifts = rate_shifts(pairing, bins, job),
                         .if_kept_known = exposure_if_kept_known(pairing.release),
                         .has_sampling_weights = source.sampling_weight.has_value()};
  for_each_column(2, source.table.rows, job, [&](std::size_t side) {
    (side == 0 ? effects.risks_before : effects.risks_after) =
        risks_of(side == 0 ? source : pairing.release);
  });
  for (std::size_t place = 0; place < bins.size(); ++place) {
    const PairedColumn& column = pairing.known[place];
    const bool has_changed =
        column.holds_means || std::ranges::any_of(column.meanings, [](const LabelMeaning& one) {
          return one.is_any || one.values.size() > 1;
        });
    if (has_changed && looks_like_outcome(column, source))
      effects.generalized_outcomes.push_back(column.before->name);
    effects.distributions.push_back(std::move(bins[place].distribution));
  }
  for (std::size_t secret = 0; secret < source.secrets.size(); ++secret) {
    if (auto reach = model_reach(pairing, secret, job)) effects.models.push_back(*std::move(reach));
  }
  return effects;
}

// The options that made a release name columns that it no longer has.
AuditOptions for_release(AuditOptions options, const Sheet& release, const Sheet& source,
                         Job& job) {
  const Strings released = release.names();
  const Strings all = source.names();
  const auto is_gone = [&](const std::string& name) {
    return !find_name(name, released) && find_name(name, all);
  };
  std::erase_if(options.table.ignore, is_gone);
  std::erase_if(options.table.nominal, is_gone);
  std::erase_if(options.policy.unrelated, is_gone);
  std::erase_if(options.table.roles, [&](const std::string& entry) {
    return is_gone(entry.substr(0, entry.rfind('=')));
  });
  if (is_gone(options.policy.person)) {
    job.notice(fmt::format("{} has no column {}, so the audit counts its rows and not its people",
                           release.source, in_quotes(options.policy.person)));
    options.policy.person.clear();
  }
  return options;
}

}  // namespace

HideResult hide_and_measure(const Dataset& data, const HideOptions& options, Job& job) {
  std::optional<ReleaseEffects> effects;
  HideResult result = hide(data, options, job, [&](const Subject& source, const Subject& release) {
    if (!source.baskets) effects = effects_of(pair_columns(source, release, job), job);
  });
  result.effects = std::move(effects);
  return result;
}

AuditResult audit_against_source(const Dataset& release, const Sheet& source,
                                 const AuditOptions& options, Job& job) {
  if (holds_baskets(release.sheet, options.baskets))
    throw InputError("--source is for tables, not for baskets");
  HideOptions of_source{for_release(options, release.sheet, source, job)};
  const AuditOptions of_release = of_source.audit;
  const Strings released = release.sheet.names();
  Dataset data{source, release.hierarchies};
  std::vector<std::string> omitted;
  std::erase_if(data.sheet.columns, [&](const SheetColumn& column) {
    if (!find_name(column.name, released)) omitted.push_back(column.name);
    return !omitted.empty() && omitted.back() == column.name;
  });
  const Strings all = source.names();
  for (const SheetColumn& column : release.sheet.columns) {
    if (find_name(column.name, all)) continue;
    throw InputError(fmt::format("{} has a column {} that its source, {}, lacks",
                                 release.sheet.source, in_quotes(column.name), source.source));
  }

  AuditResult result = audit(release, of_release, job);
  job.begin("comparing the release with its source");
  // The audit has given the notices about these cells.
  Job quiet({.threads = static_cast<Count>(job.threads())});
  Subject before = read_subject(data, of_source.audit, quiet);
  price_columns(before, of_source, job);
  const Subject after = read_subject(release, of_release, quiet);
  const Pairing pairing = pair_columns(before, after, job);
  SourceComparison& comparison = result.comparison.emplace(compare_with_source(pairing, job));
  comparison.omitted_columns = std::move(omitted);
  if (comparison.truthful) comparison.effects = effects_of(pairing, job);
  return result;
}

}  // namespace roughcut
