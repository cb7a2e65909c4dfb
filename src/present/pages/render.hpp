#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

/// The parts that report pages are made of.
///
/// C++ hands the templates plain text and numbers, never markup, and the template engine escapes
/// every text that it writes. Scripts get no data but the page's own elements. So a user's text has
/// no way to become anything else.
namespace roughcut::page {

using Json = nlohmann::json;

/// Fills in a template from templates/. `data` has at least `kind` and `title`.
std::string render(const std::string& name, Json data);

/// The start of a text that is too long to show whole.
std::string clipped(std::string_view text, std::size_t most_bytes = 120);

/// A source without its folders.
std::string file_name(const std::string& source);

}  // namespace roughcut::page
