#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What a column's name says about its numbers, for the cases that the cells leave open.
namespace roughcut {

/// The words of a name, in lower case and without digits: `patientID_2` gives `patient` and `id`.
std::vector<std::string> words_of(std::string_view name);

bool is_among(std::string_view word, std::span<const std::string_view> words);

enum class NamedAs {
  nothing,
  measure,  ///< `weight_lb`, `age_at_diagnosis`, `sales_to_date`
  code,     ///< `dx2`, `ICD9`, `primary diagnosis`, `version`
  date,     ///< `dob`, `orderDate`, `date of birth`, `created_at`
};

NamedAs named_as(std::string_view name);

}  // namespace roughcut
