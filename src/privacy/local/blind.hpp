#pragma once

#include <vector>

#include "roughcut/privacy/local/search.hpp"
#include "roughcut/privacy/local/stages.hpp"

namespace roughcut::local {

struct RowGroups {
  std::vector<RowSet> groups;
  Count rows_in_view = 0;
};

/// Groups the rows so that a reader who knows everyone's known cells, and this program, learns no
/// more than the bounds allow. A group that was built around a row with a secret would give that
/// row away (the minimality attack of Wong, Fu, Wang and Pei, 2007).
///
/// For each stage it makes a tree of clusters without a look at the secrets (cluster_tree.hpp), and
/// keeps whole the smallest that safely hold them (descent.hpp). The freed rows go to the next
/// stage. People who could be linked go through the stages apart, each with their rows together.
class BlindGrouping {
 public:
  explicit BlindGrouping(const Source& source);

  /// The rows must be safe together, and hold all the rows of their people.
  [[nodiscard]] RowGroups run(RowSet rows, Search& search, double effort,
                              const Deadline& deadline) const;

 private:
  const Source& source_;
  std::vector<Stage> stages_;
};

}  // namespace roughcut::local
