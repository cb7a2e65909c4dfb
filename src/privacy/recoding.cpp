#include "roughcut/privacy/recoding.hpp"

#include "roughcut/privacy/global/best_cut.hpp"

namespace roughcut {
namespace {

constexpr double cut_work_for_each_effort = 1e7;
constexpr double rough_cut_work = 3e7;

}  // namespace

Recoder::Recoder(const Subject& subject, std::span<const PricedColumn> columns,
                 const ItemizedSubject& itemized, Job& job)
    : subject_(subject),
      columns_(columns),
      itemized_(itemized),
      job_(job),
      gates_(itemized.vocabulary, itemized.population.rows.parents, columns,
             subject.baskets.has_value()) {}

RisenNodes Recoder::nodes_of(const Cut& cut) const {
  return risen_nodes(gates_.shown_as(cut, itemized_.population.rows.parents), itemized_.vocabulary,
                     columns_);
}

Recoding Recoder::global(const Thresholds& thresholds) const {
  const BestCut best = best_cut(itemized_.population, thresholds, gates_, {}, job_);
  return {.cut = nodes_of(best.cut),
          .loss = best.loss,
          .lower_bound = best.lower_bound,
          .stopped_early = !best.optimal};
}

double Recoder::rough_global_loss(const Thresholds& thresholds) const {
  return best_cut(itemized_.population, thresholds, gates_, {.work = rough_cut_work}, job_).loss;
}

Recoding Recoder::local(const Thresholds& thresholds, double effort) const {
  const Outcomes outcomes = subject_.outcomes();
  GroupingProblem problem{.rows = subject_.table.rows,
                          .weights = outcomes.weights,
                          .decisions = outcomes.decisions,
                          .bounded_decisions = outcomes.conclusions,
                          .persons = outcomes.persons,
                          .k = thresholds.k,
                          .bound = thresholds.max_confidence,
                          .effort = effort};
  for (const PricedColumn& column : columns_) {
    problem.columns.push_back({column.column->codes, column.taxonomy, &*column.costs});
  }
  for (const auto& indexes : {subject_.target.columns, subject_.kept}) {
    for (const std::size_t index : indexes) {
      problem.tie_breakers.emplace_back(subject_.column(index).codes);
    }
  }
  Recoding recoding{.grouping = group_rows(problem, job_)};
  recoding.loss = recoding.grouping.cost;
  recoding.stopped_early = job_.out_of_time();
  return recoding;
}

void Recoder::try_cuts(Recoding& recoding, const Thresholds& thresholds, double effort) const {
  if (recoding.loss <= 0 || effort <= 0) return;
  const BestCut best = best_cut(itemized_.population, thresholds, gates_,
                                {recoding.loss, effort * cut_work_for_each_effort}, job_);
  // On a tie the groups stay, since they are at their lowest common ancestors.
  constexpr double rounding = 1e-12;
  if (best.loss < recoding.loss - rounding) {
    recoding = {.cut = nodes_of(best.cut), .loss = best.loss};
  }
  recoding.stopped_early = job_.out_of_time();
}

}  // namespace roughcut
