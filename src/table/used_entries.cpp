#include "roughcut/table/used_entries.hpp"

#include <algorithm>

namespace roughcut {

// Most columns show all their entries in their first rows.
std::vector<std::uint8_t> used_entries(const SheetColumn& column) {
  constexpr std::size_t chunk = 4096;
  std::vector<std::uint8_t> used(column.dictionary_size());
  std::uint8_t* const flags = used.data();
  auto unseen = used.begin();
  for (std::span<const Code> rest = column.codes; !rest.empty() && unseen != used.end();) {
    const std::size_t size = std::min(chunk, rest.size());
    for (const Code code : rest.first(size)) flags[code] = 1;
    rest = rest.subspan(size);
    unseen = std::find(unseen, used.end(), 0);
  }
  return used;
}

}  // namespace roughcut
