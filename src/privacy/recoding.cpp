#include "roughcut/privacy/recoding.hpp"

#include <algorithm>

#include "roughcut/privacy/global/best_cut.hpp"
#include "roughcut/privacy/suppression/suppressed_rows.hpp"
#include "roughcut/privacy/suppression/suppressing_cut.hpp"

namespace roughcut {
namespace {

constexpr double usual_cut_work = 7e9;
constexpr double rough_cut_work = 7e8;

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

Recoding Recoder::global(const Requirements& requirements, std::optional<double> effort) const {
  const BestCut best = best_cut(itemized_.population, requirements, gates_,
                                effort ? CutWork(*effort * usual_cut_work) : CutWork(), job_);
  return {.cut = nodes_of(best.cut),
          .loss = best.loss,
          .lower_bound = best.lower_bound,
          .stopped_early = !best.optimal && job_.out_of_time(),
          .optimal = best.optimal};
}

double Recoder::rough_global_loss(const Requirements& requirements) const {
  return best_cut(itemized_.population, requirements, gates_, CutWork(rough_cut_work), job_).loss;
}

Recoding Recoder::suppressing(const Requirements& requirements, Fraction budget, bool leaves_room,
                              double effort) const {
  const SuppressionProblem problem{budget.at_most_of(subject_.table.total_weight),
                                   salt_of(subject_), leaves_room, effort};
  SuppressingCut best = suppressing_cut(subject_, columns_, requirements, problem, job_);
  Recoding recoding{.cut = std::move(best.nodes),
                    .suppression = Suppression{budget, problem.salt},
                    .loss = best.loss,
                    .optimal = best.optimal,
                    .has_room = best.has_room};
  if (!best.optimal && !job_.out_of_time())
    prefer_plain_cut(recoding, requirements, leaves_room, effort);
  recoding.stopped_early = job_.out_of_time();
  return recoding;
}

// A budget must not lose more than none. The full search can take long, so it is run only where a
// rough one has already done better.
void Recoder::prefer_plain_cut(Recoding& recoding, const Requirements& requirements,
                               bool leaves_room, double effort) const {
  constexpr double equal_loss = 1e-9;
  const Population& population = itemized_.population;
  BestCut plain = best_cut(population, requirements, gates_, CutWork(rough_cut_work), job_);
  if (plain.loss > recoding.loss - equal_loss) return;
  if (!plain.optimal) {
    BestCut sought =
        best_cut(population, requirements, gates_, CutWork(effort * usual_cut_work), job_);
    if (sought.loss < plain.loss) plain = std::move(sought);
  }
  RisenNodes nodes = nodes_of(plain.cut);
  for (std::size_t place = 0; leaves_room && place < columns_.size(); ++place) {
    if (columns_[place].importance == 0)
      std::ranges::fill(nodes[place], columns_[place].taxonomy->root());
  }
  recoding = {.cut = std::move(nodes), .suppression = recoding.suppression, .loss = plain.loss};
}

double Recoder::rough_suppressing_loss(const Requirements& requirements, Fraction budget,
                                       bool leaves_room) const {
  const SuppressionProblem problem{budget.at_most_of(subject_.table.total_weight),
                                   salt_of(subject_), leaves_room, /*effort=*/0, /*is_rough=*/true};
  return suppressing_cut(subject_, columns_, requirements, problem, job_).loss;
}

bool Recoder::can_search_again() const {
  return itemized_.population.rows.size() <= most_rows_to_search_again;
}

}  // namespace roughcut
