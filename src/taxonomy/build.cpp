#include "roughcut/taxonomy/build.hpp"

#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {

Taxonomy build_taxonomy(const Column& column, bool nominal, std::vector<Extent>* extents) {
  Outline outline(column);
  const bool has_bands = !nominal && outline_bands(column, outline);
  if (!has_bands && holds_codes(column, nominal)) {
    outline_prefixes(column, outline);
  } else if (column.kind == Kind::number && !nominal) {
    outline_intervals(column, outline);
  } else if (column.kind == Kind::date && !nominal) {
    outline_periods(column, outline);
  }

  std::vector<std::uint32_t> origins;
  Taxonomy taxonomy = outline.draft.finish(column, &origins);
  if (extents) {
    extents->assign(column.values, {});
    for (const std::uint32_t origin : origins)
      extents->push_back(std::move(outline.extents[origin]));
  }
  return taxonomy;
}

}  // namespace roughcut
