#include "roughcut/privacy/hide.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/column_outcomes.hpp"
#include "roughcut/privacy/feasibility.hpp"
#include "roughcut/privacy/local/recode.hpp"
#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/privacy/planning.hpp"
#include "roughcut/privacy/policy_columns.hpp"
#include "roughcut/privacy/release/release.hpp"
#include "roughcut/privacy/suppression/suppressed_rows.hpp"
#include "roughcut/privacy/verdict.hpp"
#include "roughcut/privacy/withholding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/whole_source.hpp"

namespace roughcut {
namespace {

constexpr double effort_for_a_comparison = 0.25;
constexpr double source_listing_work = 1e7;

void refuse_misplaced_suppression(const Dataset& data, const HideOptions& options, bool global) {
  if (!options.suppress) {
    if (options.leave_room)
      throw InputError("--leave-room needs --suppress, such as --suppress 5%");
    return;
  }
  if (!global) {
    throw InputError(
        "--suppress needs --global, since a local release hides a rare row by itself; add "
        "--global, or leave it out");
  }
  if (holds_baskets(data.sheet, options.audit.baskets) || options.audit.policy.exempts_rules()) {
    throw InputError(
        "--suppress works on a table's groups, so it cannot be used with baskets, --min-support or "
        "--max-length");
  }
}

Subject checked_subject(const Dataset& data, const HideOptions& options, bool global, Job& job) {
  refuse_unclear_source(data.sheet);
  const Policy& policy = options.audit.policy;
  refuse_order_with_weights(options.keep_order,
                            settled_options(options.audit, data.sheet).table.weight);
  if (options.tradeoff && policy.all_secrets().size() != 1) {
    throw InputError("--tradeoff varies the bound of one secret, so it needs exactly one");
  }
  if (!global && policy.exempts_rules()) {
    throw InputError(fmt::format(
        "--{} needs --global, since a local release holds every group to k and the bound; add "
        "--global, or leave it out",
        policy.max_length ? "max-length" : "min-support"));
  }
  if (global && options.numbers == NumbersAs::means) {
    throw InputError(
        "--numbers means is for a local release of a table, since a rule set has no groups to take "
        "means of; leave it out, or --global");
  }
  refuse_misplaced_suppression(data, options, global);
  Subject subject = read_subject(data, options.audit, job);
  if (!subject.baskets && subject.released_columns().empty())
    throw InputError(subject.source() + " has no column to release besides its people and weights");
  refuse_mistakes(subject, &data.sheet, options.audit, job);
  refuse_infeasible(subject);
  return subject;
}

// Such a value can only be `*`, and siblings rise together.
void notice_strays_under_finest(const Subject& subject, std::span<const PricedColumn> columns,
                                Job& job) {
  for (const PricedColumn& priced : columns) {
    if (!subject.finest.contains(priced.index) || priced.identifier) continue;
    const Taxonomy& taxonomy = *priced.taxonomy;
    for (const Node node : taxonomy.children(taxonomy.root())) {
      if (!taxonomy.is_leaf(node) || priced.cells[node] == 0 ||
          priced.costs->released_as(node) == node)
        continue;
      job.notice(fmt::format(
          "{} in column {} has no label at the level of --finest, so one rule set for all rows "
          "must hide the whole column; correct it, or add --suppress 1% to hide only such rows",
          in_quotes(taxonomy.label(node)), in_quotes(priced.column->name)));
      break;
    }
  }
}

// One run of hide. Its parts refer to each other, so it stays where it is.
class Hiding {
 public:
  Hiding(const Dataset& data, const HideOptions& options, bool global, Job& job)
      : data_(data),
        options_(options),
        job_(job),
        global_(global || holds_baskets(data.sheet, options.audit.baskets)),
        subject_(checked_subject(data, options, global_, job)),
        columns_(price_columns(subject_, options, job)) {
    if (global_)
      recoder_.emplace(subject_, columns_, itemized_.emplace(itemize(subject_, job)), job);
  }
  Hiding(const Hiding&) = delete;
  Hiding& operator=(const Hiding&) = delete;

  // Afterwards the job has no time limit, so that what was found can be released.
  Recoding recode() {
    const Requirements& requirements = subject_.requirements;
    Recoding recoding;
    seconds_left_ = job_.seconds_left();
    if (global_) {
      if (!options_.suppress) notice_strays_under_finest(subject_, columns_, job_);
      job_.begin("seeking the rule set of least loss");
      // Whoever sets a time limit gives that long to the search for a proof.
      recoding = suppresses() || std::isinf(seconds_left_)
                     ? global_recoding(requirements, options_.effort)
                     : recoder().global(requirements, std::nullopt);
    } else {
      recoding = local_recoding(requirements, options_.effort);
    }
    if (options_.leave_room && suppresses()) {
      job_.notice(
          recoding.has_room
              ? "the rule set leaves over half of --suppress unused, as room for later batches, "
                "and so may lose more than one for these rows alone; a larger --suppress may lose "
                "less"
              : "a rule set with room for later batches would lose too much, so this one may need "
                "more than --suppress allows for some of them; apply will then say how much");
    }
    if (!std::isinf(seconds_left_)) seconds_left_ = job_.seconds_left();
    job_.lift_time_limit();
    return recoding;
  }

  [[nodiscard]] Plan plan_of(const Recoding& recoding) const {
    Plan plan = outline_plan(data_, subject_, options_.audit);
    if (recoding.cut) add_rules(plan, data_, subject_, columns_, *recoding.cut);
    plan.suppression = recoding.suppression;
    return plan;
  }

  HideResult run(const ReleaseObserver& observer) {
    Recoding recoding = recode();
    Plan plan = plan_of(recoding);
    SuppressedRows suppressed = suppressed_rows(plan, subject_.released_columns(),
                                                subject_.marked_rows(), subject_.requirements);
    recoding.suppressed = std::move(suppressed.of_row);
    HideResult result{
        .global = global_,
        .measure = options_.loss,
        .columns = column_outcomes(columns_, recoding, subject_.table.weights, options_.loss, job_),
        .optimal = recoding.optimal,
        .suppressed_rows = suppressed.rows,
        .stopped_early = recoding.stopped_early};
    // Added up afresh, since the searches' running sums are not exact at 0.
    for (std::size_t place = 0; place < columns_.size(); ++place) {
      result.loss += columns_[place].share * result.columns[place].loss;
    }
    result.lower_bound = recoding.optimal ? result.loss : recoding.lower_bound;
    result.rows_in_view = recoding.grouping.rows_in_view;
    if (options_.tradeoff) result.tradeoffs = tradeoffs(result.loss);
    result.loss_from_k = loss_from_k(result, recoding);

    result.before = audit_of_source();
    // The source's audit may be cut short, but a release that changes nothing is audited in full.
    if (result.before.leaks.empty() &&
        std::ranges::all_of(result.columns, [](const ColumnOutcome& column) {
          return column.unchanged_cells == column.cells;
        })) {
      result.before.safe = true;
      result.before.more_leaks = false;
    }
    if (result.before.safe) notice_unread_parts(data_.sheet, job_);
    recoder_.reset();
    itemized_.reset();

    Release release = released(plan, recoding);
    if (observer) observer(subject_, release.subject);
    result.release = std::move(release.sheet);
    result.after = std::move(release.audit);
    result.after.settings = result.before.settings;
    result.settings = hide_settings(result.before.settings, options_, global_);
    result.omitted_columns = omitted_columns(data_.sheet, result.release);
    for (const ColumnPlan& column : plan.columns) {
      if (column.role == ColumnPlan::Role::target || column.role == ColumnPlan::Role::kept) {
        result.unchanged_columns.push_back(column.name);
      }
    }
    if (global_) result.plan = std::move(plan);
    return result;
  }

 private:
  [[nodiscard]] bool suppresses() const {
    return options_.suppress && options_.suppress->numerator > 0;
  }

  [[nodiscard]] const Recoder& recoder() const { return recoder_.value(); }

  [[nodiscard]] Recoding local_recoding(const Requirements& requirements, double effort) const {
    Recoding recoding{.grouping = group_subject(subject_, columns_, requirements, effort, job_)};
    recoding.loss = recoding.grouping.cost;
    recoding.stopped_early = recoding.grouping.hurried;
    return recoding;
  }

  [[nodiscard]] Recoding global_recoding(const Requirements& requirements, double effort) const {
    if (!suppresses()) return recoder().global(requirements, effort);
    return recoder().suppressing(requirements, options_.suppress.value_or(Fraction{}),
                                 options_.leave_room, effort);
  }

  AuditResult audit_of_source() {
    using Listing = HideOptions::Listing;
    std::optional<Thoroughness> thoroughness;
    if (options_.listing != Listing::none) {
      if (!itemized_) itemized_ = itemize(subject_, job_);
      withhold_identifiers(itemized_->vocabulary, subject_);
      thoroughness = {options_.listing == Listing::quick ? source_listing_work : audit_listing_work,
                      /*exhaustive=*/false};
    }
    return audit_subject(subject_, options_.audit, thoroughness, itemized_, job_);
  }

  [[nodiscard]] Release released(const Plan& plan, const Recoding& recoding) const {
    const ReleaseSource source{data_.sheet, plan, options_.audit.table.cells, options_.keep_order};
    if (subject_.baskets) return release_baskets(source, *subject_.baskets, job_);
    if (!recoding.cut) return release_groups(source, subject_, recoding.grouping, job_);
    return release_table(source, subject_.released_columns(), subject_.table.weights,
                         subject_.person ? &subject_.column(*subject_.person) : nullptr,
                         recoding.suppressed, job_);
  }

  // A quick search, in what is left of the time limit, but with a moment in any case.
  double loss_at(Fraction bound, double effort) {
    constexpr double moment = 0.2;
    Requirements requirements = subject_.requirements;
    for (MarkBound& own : requirements.bounds) {
      if (own.is_secret) own.max_confidence = bound;
    }
    const double seconds = std::max(seconds_left_, moment);
    job_.limit_time(seconds);
    const double loss =
        (global_ ? global_recoding(requirements, effort) : local_recoding(requirements, effort))
            .loss;
    if (!std::isinf(seconds)) seconds_left_ -= seconds - job_.seconds_left();
    job_.lift_time_limit();
    return loss;
  }

  std::optional<double> loss_from_k(const HideResult& result, const Recoding& recoding) {
    if (subject_.requirements.k == 1 || result.loss == 0) return 0;
    if (!subject_.requirements.any_bound()) return result.loss;
    if (!result.tradeoffs.empty()) return std::min(result.loss, result.tradeoffs.back().loss);
    if (!global_) return recoding.grouping.cost_of_k;
    if (seconds_left_ <= 0 || !recoder().can_search_again()) return std::nullopt;
    job_.begin("measuring what k alone would cost");
    job_.limit_time(seconds_left_);
    const Requirements only_k = subject_.requirements.only_k();
    const double loss = recoding.suppression
                            ? recoder().rough_suppressing_loss(only_k, recoding.suppression->budget,
                                                               options_.leave_room)
                            : recoder().rough_global_loss(only_k);
    const bool was_cut_short = job_.out_of_time();
    job_.lift_time_limit();
    return was_cut_short ? std::nullopt : std::optional(std::min(result.loss, loss));
  }

  std::vector<HideResult::Tradeoff> tradeoffs(double own_loss) {
    std::vector<HideResult::Tradeoff> points;
    for (const Fraction bound : bounds_to_compare(subject_)) {
      job_.begin(fmt::format("measuring the loss at a bound of {}", bound.text()));
      double loss = bound == subject_.secrets[0].max_confidence
                        ? own_loss
                        : loss_at(bound, options_.effort * effort_for_a_comparison);
      // A release for a stricter bound would serve for this one too.
      if (!points.empty() && bound != subject_.secrets[0].max_confidence) {
        loss = std::min(loss, points.back().loss);
      }
      points.push_back({bound, loss});
    }
    return points;
  }

  const Dataset& data_;
  const HideOptions& options_;
  Job& job_;
  bool global_;
  Subject subject_;
  std::vector<PricedColumn> columns_;
  std::optional<ItemizedSubject> itemized_;
  std::optional<Recoder> recoder_;  // Of a global release.
  double seconds_left_ = 0;         // Of the user's time limit.
};

}  // namespace

void HideOptions::declare(Options& options) {
  audit.declare(options);
  options.flag("global",
               "One rule set for all rows. Its loss is proven the least if --effort allows, or "
               "--time-limit where that is given",
               global);
  options.add({"suppress", "SHARE",
               "With --global, up to this share of the rows may have every known cell *, in place "
               "of coarser labels for all"},
              suppress);
  options.flag("leave-room",
               "Leave as much of --suppress unused as later batches may need; --plan implies it",
               leave_room);
  options.choice({"loss", "", "What a generalized cell is charged"}, loss, loss_names());
  options.choice(
      {"numbers", "", "Release known numbers and dates as ranges, or as their group's mean"},
      numbers, {"ranges", "means"});
  options.list({"importance", "COL=WEIGHT", "How much a column's loss counts; 1 by default"},
               importance);
  options.add({"effort", "N", "The work to spend on the search, as a multiple of the default"},
              effort);
  options.flag("keep-order", keep_order_help, keep_order);
  options.flag("tradeoff",
               "With one secret, also measure the loss at other bounds, to help choose one",
               tradeoff);
}

std::vector<Setting> hide_settings(std::vector<Setting> settings, const HideOptions& options,
                                   bool global) {
  if (global) settings.push_back({"global", "true"});
  if (options.suppress) settings.push_back({"suppress", options.suppress->text()});
  if (options.leave_room) settings.push_back({"leave-room", "true"});
  settings.push_back({"loss", loss_name(options.loss)});
  if (options.numbers == NumbersAs::means) settings.push_back({"numbers", "means"});
  for (const std::string& weight : options.importance) settings.push_back({"importance", weight});
  settings.push_back({"effort", fmt::to_string(options.effort)});
  if (options.keep_order) settings.push_back({"keep-order", "true"});
  return settings;
}

HideResult hide(const Dataset& data, const HideOptions& options, Job& job,
                const ReleaseObserver& observer) {
  return Hiding(data, options, options.global, job).run(observer);
}

void refuse_unfit_for_hiding(const Dataset& data, const HideOptions& options, Job& job) {
  checked_subject(data, options, options.global || holds_baskets(data.sheet, options.audit.baskets),
                  job);
}

Plan learn_plan(const Dataset& data, const HideOptions& options, Job& job) {
  Hiding hiding(data, options, /*global=*/true, job);
  const Recoding recoding = hiding.recode();
  if (recoding.stopped_early || (!recoding.optimal && !recoding.suppression)) {
    job.notice(
        fmt::format("the search ended without a proof: the rule set is safe and loses {:.4f}, and "
                    "none loses less than {:.4f}",
                    recoding.loss, recoding.lower_bound));
  }
  return hiding.plan_of(recoding);
}

}  // namespace roughcut
