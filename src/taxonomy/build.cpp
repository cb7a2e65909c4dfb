#include "roughcut/taxonomy/build.hpp"

namespace roughcut {

Taxonomy build_taxonomy(const Column& column, bool /*nominal*/, std::vector<Extent>* extents) {
  if (extents) extents->assign(column.values + 1, {});
  return Taxonomy::flat(column);
}

}  // namespace roughcut
