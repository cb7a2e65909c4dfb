#include <nanobind/stl/filesystem.h>

#include <memory>

#include "../files/packed_sheet.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "roughcut/files/output_file.hpp"
#include "roughcut/files/taxonomy_files.hpp"
#include "roughcut/files/text_file.hpp"
#include "roughcut/store/saved_json.hpp"
#include "roughcut/table/arrow_abi.hpp"
#include "roughcut/table/arrow_stream.hpp"
#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut::python {
namespace {

using Path = std::filesystem::path;
using Lines = std::vector<std::vector<std::string>>;

/// The name that Arrow's PyCapsule interface gives a stream.
constexpr const char* stream_capsule = "arrow_array_stream";

Dataset from_arrow(const nb::capsule& capsule, const std::string& source, Call& call) {
  auto* stream = static_cast<ArrowArrayStream*>(capsule.data(stream_capsule));
  return {call.run([&](Job& job) { return sheet_from_arrow(*stream, source, job); })};
}

nb::capsule to_arrow(const Dataset& data, Call& call) {
  auto stream = call.run([&](Job& job) {
    auto filled = std::make_unique<ArrowArrayStream>();
    sheet_to_arrow(data.sheet, *filled, job);
    return filled;
  });
  return {stream.release(), stream_capsule, [](void* pointer) noexcept {
            const std::unique_ptr<ArrowArrayStream> owned(static_cast<ArrowArrayStream*>(pointer));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

/// Returns the files that were read.
std::vector<Path> read_taxonomies(Dataset& data, const Settings& settings,
                                  const std::string& encoding) {
  const auto files = filled<TaxonomyFiles>(settings);
  data.hierarchies = read_hierarchies(files, encoding);
  return files.paths();
}

void add_taxonomy(Dataset& data, const std::string& column, std::string source, Lines lines) {
  Hierarchy hierarchy{.source = std::move(source)};
  for (auto& labels : lines) {
    hierarchy.lines.push_back({hierarchy.lines.size() + 1, std::move(labels)});
  }
  data.hierarchies.named[column] = std::move(hierarchy);
}

/// A column as its dictionary's texts, and each row's place among them.
nb::tuple texts_and_codes(const Dataset& data, std::size_t index) {
  const SheetColumn& column = data.sheet.columns.at(index);
  nb::list texts;
  for (Code code = 0; code < column.dictionary_size(); ++code) texts.append(column.text(code));
  return nb::make_tuple(texts, bytes_of(column.codes));
}

std::vector<std::string> column_names(const Dataset& data) {
  std::vector<std::string> names;
  names.reserve(data.sheet.columns.size());
  for (const SheetColumn& column : data.sheet.columns) names.push_back(column.name);
  return names;
}

std::string read_saved(const Path& path) {
  if (is_regular_file(path)) check_saved_size(file_size(path), path);
  return read_text_file(path);
}

void write_text(const Path& path, const std::string& text, const std::vector<Path>& inputs) {
  OutputFile file(path, inputs);
  file.write(text);
  file.commit();
}

}  // namespace

void bind_data(nb::module_& module) {
  publish<TaxonomyFiles>(module, "taxonomies");
  nb::class_<Dataset>(module, "Dataset")
      .def_static("from_arrow", from_arrow)
      .def_static(
          "unpack",
          [](const nb::bytes& bytes) { return Dataset{unpacked({bytes.c_str(), bytes.size()})}; })
      .def("pack", [](const Dataset& data) { return bytes_of(packed(data.sheet)); })
      .def(
          "copy", [](const Dataset& data) { return data; }, WithoutGil())
      .def("to_arrow", to_arrow)
      .def("texts_and_codes", texts_and_codes)
      .def("read_taxonomies", read_taxonomies, WithoutGil())
      .def("add_taxonomy", add_taxonomy)
      .def_prop_ro("columns", column_names)
      .def_prop_ro("rows", [](const Dataset& data) { return data.sheet.rows(); })
      .def_prop_ro("basket_lines", [](const Dataset& data) { return data.sheet.basket_lines; });
  module.def("read_saved", read_saved, WithoutGil());
  module.def("write_text", write_text, WithoutGil());
}

}  // namespace roughcut::python
