#pragma once

#include <string>
#include <vector>

#include "roughcut/present/export/plan_sql.hpp"

namespace roughcut {

/// Queries on `roughcut_keys` that each give a `problem`, as privacy/mistakes/other_writing.hpp
/// does. They object to any short code, whether or not its zeros would change its label.
std::vector<std::string> other_writing_queries(const PlanSql& rows);

}  // namespace roughcut
