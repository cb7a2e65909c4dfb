#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>

#include "bindings.hpp"
#include "call.hpp"
#include "roughcut/effects/effects.hpp"
#include "roughcut/files/text_file.hpp"
#include "roughcut/present/privacy_json.hpp"
#include "roughcut/present/privacy_text.hpp"
#include "roughcut/privacy/apply.hpp"
#include "roughcut/privacy/hide.hpp"
#include "roughcut/store/plan_file.hpp"

namespace roughcut::python {
namespace {

template <typename Result>
using Presenter = std::string (*)(const Result&);

template <typename Result>
auto renderer_of(Presenter<Result> text, Presenter<Result> csv, Presenter<Result> json) {
  return renderer<Result>([=](const Result& result, Format format) {
    return (format == Format::text ? text : format == Format::csv ? csv : json)(result);
  });
}

template <typename Result>
Dataset release_of(const Result& result) {
  return {result.release};
}

ApplyResult apply(const Plan& plan, const Dataset& data, const Settings& settings, Call& call) {
  const auto options = filled<ApplyOptions>(settings);
  return call.run([&](Job& job) { return apply_plan(plan, data.sheet, options, job); });
}

AuditResult audit_release(const Dataset& release, const Dataset& source, const Settings& settings,
                          Call& call) {
  const auto options = filled<AuditOptions>(settings);
  return call.run(
      [&](Job& job) { return audit_against_source(release, source.sheet, options, job); });
}

Dataset generalize_rows(const Plan& plan, const Dataset& data, Call& call) {
  return {call.run([&](Job& job) { return generalize(plan, data.sheet, job); })};
}

/// Each released column's name, and whether it is generalized.
std::vector<std::pair<std::string, bool>> planned_columns(const Plan& plan) {
  std::vector<std::pair<std::string, bool>> columns;
  columns.reserve(plan.columns.size());
  for (const ColumnPlan& column : plan.columns) {
    columns.emplace_back(column.name, column.role == ColumnPlan::Role::known);
  }
  return columns;
}

std::pair<Settings, std::vector<std::string>> read_policy(const std::filesystem::path& path,
                                                          const std::vector<std::string>& keys,
                                                          const std::vector<std::string>& given) {
  PolicySettings file =
      policy_settings(read_text_file(path), path, keys, {given.begin(), given.end()});
  Settings settings;
  for (auto& [name, value] : file.settings)
    settings.emplace_back(std::move(name), std::move(value));
  return {std::move(settings), std::move(file.notices)};
}

std::vector<std::string> secret_columns(const Settings& settings,
                                        const std::vector<std::string>& columns) {
  Strings names;
  for (const std::string& column : columns) names.push_back(column);
  Policy policy = filled<HideOptions>(settings).audit.policy;
  policy.secrets.push_back({policy.target});
  std::vector<std::string> named;
  for (const Secret& secret : policy.secrets) {
    for (const std::string& target : secret.target)
      named.push_back(target_column_name(target, names));
  }
  return named;
}

}  // namespace

void bind_privacy(nb::module_& module) {
  module.def("secret_columns", secret_columns);
  module.def("policy_settings", read_policy);
  publish<ApplyOptions>(module, "apply");
  nb::class_<Plan>(module, "Plan")
      .def_static("from_json",
                  [](const std::string& text, const std::string& source) {
                    return plan_from_json(text, source);
                  })
      .def("to_json", plan_to_json, WithoutGil())
      .def("apply", apply)
      .def("generalize", generalize_rows)
      .def_prop_ro("columns", planned_columns)
      .def_prop_ro("basket_lines",
                   [](const Plan& plan) { return plan.baskets && plan.baskets_by.empty(); });
  nb::class_<AuditResult>(module, "Audit")
      .def("render", renderer_of(audit_text, audit_csv, audit_json))
      .def_ro("safe", &AuditResult::safe)
      .def_prop_ro("passes", &AuditResult::passes);
  nb::class_<HideResult>(module, "Hidden")
      .def("render", renderer_of(hide_text, hide_csv, hide_json))
      .def("release", release_of<HideResult>, WithoutGil())
      .def_ro("plan", &HideResult::plan, nb::rv_policy::copy)
      .def_ro("before", &HideResult::before)
      .def_ro("after", &HideResult::after)
      .def_ro("loss", &HideResult::loss)
      .def_ro("stopped_early", &HideResult::stopped_early);
  nb::class_<ApplyResult>(module, "Applied")
      .def("render", renderer_of(apply_text, apply_csv, apply_json))
      .def("release", release_of<ApplyResult>, WithoutGil())
      .def_ro("after", &ApplyResult::after);
  bind_job<AuditOptions>(module, "audit", [](auto&... all) { return audit(all...); });
  module.def("audit_release", audit_release);
  bind_job<HideOptions>(module, "hide", [](auto&... all) { return hide_and_measure(all...); });
  bind_job<HideOptions>(module, "learn_plan", [](auto&... all) { return learn_plan(all...); });
}

}  // namespace roughcut::python
