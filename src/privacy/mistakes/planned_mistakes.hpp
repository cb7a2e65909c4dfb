#pragma once

#include <span>
#include <string>
#include <vector>

#include "roughcut/privacy/plan.hpp"
#include "roughcut/table/table.hpp"

/// The checks of mistakes.hpp, for the new rows of a plan.
namespace roughcut {

/// One of a plan's secrets.
struct PlannedSecret {
  struct Place {
    std::size_t column = 0;  ///< In Plan::columns.
    std::vector<std::string> values;
    std::vector<ValuePattern> patterns;
  };
  std::vector<Place> places;
  bool whole_column = false;  ///< Each value is a secret of its own, and none is listed.
};

std::vector<PlannedSecret> planned_secrets(const Plan& plan);

/// Whether the plan's maker said that the column holds no secret and names nobody.
bool is_unrelated(const Plan& plan, const std::string& column);

/// The same, or only the latter, by --role.
bool names_nobody(const Plan& plan, const std::string& column);

/// Finds the roles of the plan's kept columns in the new rows.
void assign_kept_roles(const Plan& plan, Table& table, Job& job);

/// Throws InputError. `table` has the plan's columns, read from `sheet`, and those roles; `person`
/// may be null.
void refuse_mistakes(const Plan& plan, const Table& table, const Column* person, const Sheet& sheet,
                     const CellOptions& cells, Job& job);

void refuse_mistakes(const Plan& plan, const Column& items, const std::string& source, Job& job);

}  // namespace roughcut
