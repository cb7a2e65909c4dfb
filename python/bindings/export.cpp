#include "roughcut/present/export/export.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "roughcut/store/saved_json.hpp"

namespace roughcut::python {

void bind_export(nb::module_& module) {
  publish<ExportOptions>(module, "export");
  module.def("format_of", [](const std::string& text, const std::string& source) {
    return Saved::format_of(text, source);
  });
  module.def(
      "export",
      [](const Model& model, const Settings& settings) {
        return export_model(model, filled<ExportOptions>(settings));
      },
      WithoutGil());
  module.def(
      "export",
      [](const Plan& plan, const Settings& settings) {
        return export_plan(plan, filled<ExportOptions>(settings));
      },
      WithoutGil());
}

}  // namespace roughcut::python
