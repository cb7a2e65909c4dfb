#include "roughcut/present/pages/render.hpp"

#include <filesystem>
#include <inja/inja.hpp>
#include <map>

#include "roughcut/files/escape.hpp"
#include "roughcut/job/version.hpp"

namespace roughcut::page {

std::string render(const std::string& name, Json data) {
  static const std::map<std::string, std::string_view> templates{
#include "page_templates.inc"
  };
  inja::Environment engine;
  engine.set_html_autoescape(true);
  engine.set_search_included_templates_in_files(false);
  engine.set_include_callback([&](const std::filesystem::path&, const std::string& included) {
    return engine.parse(templates.at(included));
  });
  data["version"] = version();
  return engine.render(templates.at(name), data);
}

std::string clipped(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return for_terminal(text);
  const auto inside_character = [&](std::size_t at) { return (text[at] & 0xC0) == 0x80; };
  while (most_bytes > 0 && inside_character(most_bytes)) --most_bytes;
  return for_terminal(text.substr(0, most_bytes)) + "…";
}

std::string file_name(const std::string& source) {
  return clipped(std::filesystem::path(source).filename().string());
}

}  // namespace roughcut::page
