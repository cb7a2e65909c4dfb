#pragma once

#include <span>
#include <string>

#include "roughcut/present/text_grid.hpp"
#include "roughcut/privacy/audit_result.hpp"

/// The pieces that the text summaries of audit, hide and apply share.
namespace roughcut {

/// `20%`. A bound is shown exactly, since a promise must not be rounded in its own favour.
std::string bound_text(Fraction bound);

/// `30,162 rows`, `9,835 baskets` or `101,766 rows of 71,518 people`.
std::string size_text(const AuditResult& audit);

/// A line for each figure of the groups: its name, and its value in each audit.
TextGrid group_figures(std::span<const AuditResult* const> audits);

/// The groups' figures, with a column for each audit under its heading. Empty for baskets.
std::string groups_text(std::span<const AuditResult* const> audits,
                        std::span<const std::string> headings);

}  // namespace roughcut
