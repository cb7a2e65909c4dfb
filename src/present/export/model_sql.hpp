#pragma once

#include "roughcut/present/export/sql_words.hpp"

namespace roughcut {

/// One query that gives `prediction`, `confidence` and, but for a vote, `rule_number`, and then the
/// table's own columns.
std::string model_sql(const Model& model, const SqlWords& sql, std::string_view table);

}  // namespace roughcut
