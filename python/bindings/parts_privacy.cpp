#include <nanobind/stl/map.h>
#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "parts.hpp"
#include "roughcut/distributed/privacy/group_audit.hpp"
#include "roughcut/distributed/privacy/hider.hpp"

namespace roughcut::python {
namespace {

using distributed::Auditor;
using distributed::GroupFindings;
using distributed::Hider;
using distributed::Rows;
using distributed::ShareLoss;
using distributed::SplitTree;

template <typename Engine, typename Struct>
void construct(Engine* self, const Rows& census, const Hierarchies& hierarchies,
               const Settings& settings, Call& call) {
  new (self) Engine(census, hierarchies, filled<Struct>(settings), call.job());
}

void bind_auditor(nb::module_& module) {
  using Failure = GroupFindings::Failure;
  bind_cargo(module, "Tally", &Tally::count, &Tally::covered);
  bind_cargo(module, "FailedGroup", &Failure::values, &Failure::too_small, &Failure::conclusion,
             &Failure::rows, &Failure::people);
  bind_cargo(module, "GroupFindings", &GroupFindings::rows, &GroupFindings::people,
             &GroupFindings::everyone, &GroupFindings::suspect, &GroupFindings::worst);
  nb::class_<Auditor>(module, "Auditor")
      .def("__init__", construct<Auditor, AuditOptions>)
      .def("refuse_counted_mistakes",
           [](const Auditor& auditor, Call& call) { auditor.refuse_counted_mistakes(call.job()); })
      .def("rows_that_repeat", &Auditor::rows_that_repeat)
      .def("refuse_repeated_person", &Auditor::refuse_repeated_person)
      .def("audit",
           [](Auditor& auditor, const Rows& distinct, Call& call) {
             return call.run([&](Job& job) { return auditor.audit(distinct, job); });
           })
      .def("people_by_likeness", &Auditor::people_by_likeness)
      .def("refuse_person_spelled_twice", &Auditor::refuse_person_spelled_twice)
      .def("group_counts", distributed::group_counts)
      .def("judge_groups", distributed::judge_groups)
      .def("audit_by_groups",
           [](const Auditor& auditor, const std::vector<GroupFindings>& buckets, Call& call) {
             auto [result, decided] = distributed::audit_by_groups(auditor, buckets, call.job());
             return std::pair(std::move(result), decided);
           });
}

void bind_hider(nb::module_& module) {
  using Fork = SplitTree::Fork;
  bind_cargo(module, "Fork", &Fork::axis, &Fork::bin, &Fork::lower);
  bind_cargo(module, "SplitTree", &SplitTree::nodes, &SplitTree::asked).def(nb::init<>());
  bind_cargo(module, "ShareLoss", &ShareLoss::released, &ShareLoss::loss_from_k)
      .def("__add__", distributed::added);
  nb::class_<Hider>(module, "Hider")
      .def("__init__", construct<Hider, HideOptions>)
      .def("split",
           [](const Hider& hider, Count most_rows, const nb::callable& count_round) {
             return hider.split(most_rows, [&](const SplitTree& tree) {
               return values_in<Count>(nb::cast<nb::bytes>(count_round(SplitTree(tree))));
             });
           })
      .def("count", [](Hider& hider, const SplitTree& tree,
                       const Rows& part) { return bytes_of(hider.count(tree, part)); })
      .def("audit_source", [](const Hider& hider, const std::vector<GroupFindings>& buckets,
                              Call& call) { return hider.audit_source(buckets, call.job()); })
      .def("deal", &Hider::deal)
      .def("release", [](Hider& hider, const Rows& share,
                         Call& call) { return hider.release(share, call.job()); })
      .def("known_columns", &Hider::known_columns)
      .def("target_and_keep",
           [](const Hider& hider) {
             const Policy policy = hider.policy_of_release();
             return std::pair(policy.target, policy.keep);
           })
      .def("changed_columns", &Hider::changed_columns)
      .def("result", &Hider::result);
}

}  // namespace

void bind_parts_privacy(nb::module_& module) {
  bind_auditor(module);
  bind_hider(module);
}

}  // namespace roughcut::python
