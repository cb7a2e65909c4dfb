#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "parts.hpp"
#include "roughcut/distributed/privacy/group_audit.hpp"
#include "roughcut/distributed/privacy/hider.hpp"
#include "roughcut/privacy/policy_columns.hpp"

namespace roughcut::python {
namespace {

using distributed::Auditor;
using distributed::GroupFindings;
using distributed::Hider;
using distributed::Link;
using distributed::Links;
using distributed::Rows;
using distributed::ShareLoss;
using distributed::SplitTree;

template <typename Engine, typename Struct>
void construct(Engine* self, const Rows& census, const Hierarchies& hierarchies,
               const Settings& settings, Call& call) {
  new (self) Engine(census, hierarchies, filled<Struct>(settings), call.job());
}

// The settings by which the parts are read: a weight only if it counts rows, and only those columns
// to ignore that are there.
Settings reading_of_source(Settings settings, const Dataset& header) {
  const TableOptions table = settled_options(filled<AuditOptions>(settings), header.sheet).table;
  std::erase_if(settings,
                [](const auto& one) { return one.first == "weight" || one.first == "ignore"; });
  settings.emplace_back("weight", table.weight);
  for (const std::string& name : table.ignore) settings.emplace_back("ignore", name);
  return settings;
}

void bind_auditor(nb::module_& module) {
  using Failure = GroupFindings::Failure;
  bind_cargo(module, "Tally", &Tally::count, &Tally::covered);
  bind_cargo(module, "Marked", &Counts::Marked::mark, &Counts::Marked::count);
  bind_cargo(module, "Counts", &Counts::size, &Counts::marked);
  bind_cargo(module, "Exposure", &Exposure::mark, &Exposure::rows, &Exposure::people);
  bind_cargo(module, "GroupShape", &GroupShape::secret, &GroupShape::in_people, &GroupShape::size,
             &GroupShape::count, &GroupShape::covered, &GroupShape::too_small,
             &GroupShape::exposed);
  bind_cargo(module, "FailedGroup", &Failure::values, &Failure::exposure);
  bind_cargo(module, "GroupFindings", &GroupFindings::shapes, &GroupFindings::rows,
             &GroupFindings::people, &GroupFindings::suspect, &GroupFindings::worst);
  bind_cargo(module, "Link", &Link::mark, &Link::groups, &Link::linkers, &Link::people);
  bind_cargo(module, "Links", &Links::all)
      .def(nb::init<>())
      .def("__len__", [](const Links& links) { return links.all.size(); })
      .def("__add__", distributed::merged_links)
      .def("counted", [](const Links& links, const nb::bytes& counts) {
        return distributed::counted_links(links, values_in<Count>(counts));
      });
  module.def("reading_of_source", reading_of_source);
  nb::class_<Auditor>(module, "Auditor")
      .def("__init__", construct<Auditor, AuditOptions>)
      .def("refuse_counted_mistakes",
           [](const Auditor& auditor, Call& call) { auditor.refuse_counted_mistakes(call.job()); })
      .def("rows_that_repeat", &Auditor::rows_that_repeat)
      .def("refuse_repeated_person", &Auditor::refuse_repeated_person)
      .def("rows_that_repeat_ignored", &Auditor::rows_that_repeat_ignored)
      .def("refuse_ignored_person", &Auditor::refuse_ignored_person)
      .def("audit",
           [](Auditor& auditor, const Rows& distinct, Call& call) {
             return call.run([&](Job& job) { return auditor.audit(distinct, job); });
           })
      .def("people_by_likeness", &Auditor::people_by_likeness)
      .def("refuse_person_spelled_twice", &Auditor::refuse_person_spelled_twice)
      .def("refuse_two_spellings", &Auditor::refuse_two_spellings)
      .def("group_counts", distributed::group_counts)
      .def("judge_groups", distributed::judge_groups)
      .def("needs_links",
           [](const Auditor& auditor, const std::vector<GroupFindings>& buckets) {
             return distributed::needs_links(auditor, buckets);
           })
      .def("links_in", distributed::links_in)
      .def("count_links",
           [](Auditor& auditor, const Links& links, const Rows& part) {
             return bytes_of(distributed::count_links(auditor, links, part));
           })
      .def("audit_by_groups", [](const Auditor& auditor, const std::vector<GroupFindings>& buckets,
                                 const Links& links, bool for_report, Call& call) {
        auto [result, decided] =
            distributed::audit_by_groups(auditor, buckets, links, for_report, call.job());
        return std::pair(std::move(result), decided);
      });
}

void bind_hider(nb::module_& module) {
  using Fork = SplitTree::Fork;
  bind_cargo(module, "Fork", &Fork::axis, &Fork::bin, &Fork::lower);
  bind_cargo(module, "SplitTree", &SplitTree::nodes, &SplitTree::asked, &SplitTree::tally)
      .def(nb::init<>());
  bind_cargo(module, "ShareLoss", &ShareLoss::released, &ShareLoss::loss_from_k,
             &ShareLoss::rows_in_view)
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
      .def("deal", &Hider::deal)
      .def("release", [](Hider& hider, const SplitTree& tree, const Rows& share,
                         Call& call) { return hider.release(tree, share, call.job()); })
      .def("deal_released", &Hider::deal_released)
      .def("arranged", &Hider::arranged)
      .def("reading_of_release",
           [](const Hider& hider) {
             Settings settings;
             for (const auto& [name, value] : hider.reading_of_release())
               settings.emplace_back(name, value);
             return settings;
           })
      .def("auditor_of_release",
           [](const Hider& hider, const Rows& census, Call& call) {
             return hider.auditor_of_release(census, call.job());
           })
      .def("sampling_weight", &Hider::sampling_weight)
      .def("changed_columns", &Hider::changed_columns)
      .def("result", &Hider::result);
}

}  // namespace

void bind_parts_privacy(nb::module_& module) {
  bind_auditor(module);
  bind_hider(module);
}

}  // namespace roughcut::python
