#pragma once

#include <string>
#include <string_view>

#include "roughcut/model/model.hpp"

namespace roughcut {

/// The versioned JSON that docs/models.md describes.
std::string model_to_json(const Model& model);

/// Throws InputError, naming `source`, if the text is damaged, newer, or not a model.
Model model_from_json(std::string_view text, const std::string& source);

}  // namespace roughcut
