#pragma once

#include <string>
#include <vector>

#include "roughcut/distributed/rows.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/taxonomy/target.hpp"

/// A census is how often each cell occurs in each column, dressed up as a table.
///
/// Each column's cells are laid end to end, as long as their counts, and a row starts wherever any
/// column's cell changes. No such row need exist in the source. But kinds, spellings, taxonomies,
/// cut points and costs depend on no more than these counts, so the code that finds them for one
/// machine runs on a census unchanged, and finds the same.
namespace roughcut::distributed {

/// A census has about a row for each distinct cell of each column.
inline constexpr std::size_t most_census_cells = 30'000'000;

struct CensusForm {
  std::vector<std::string> target;  ///< As --target. Its columns are counted together.
  bool by_target = false;  ///< The others are counted apart for each of the target's cells.
  std::string person;      ///< Its cells are left out.
};

/// The census of joined censuses is that of all their rows. Throws LimitError if it is too large.
Rows census_of(const Rows& rows, const CensusForm& form);

/// Gives the cells of any part the codes that the whole table has for them.
class Codebook {
 public:
  Codebook() = default;
  /// The table and the target were read from the census. A person's column is passed over.
  Codebook(const Sheet& census, const Table& table, const Target& target,
           std::optional<std::size_t> person = std::nullopt);

  /// Replaces the rows of that table and target by the part's.
  void load(const Rows& part, Table& table, Target& target);

 private:
  struct Page {
    std::size_t column = 0;  ///< In the table, and so in every part.
    Dictionary cells;
    std::vector<Code> codes;  ///< For each of those.
  };

  std::vector<Page> pages_;
  /// For each of the target's columns and its codes, the decision.
  std::vector<std::vector<Code>> decisions_;
};

}  // namespace roughcut::distributed
