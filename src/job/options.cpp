#include "roughcut/job/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "roughcut/job/errors.hpp"

namespace roughcut {
namespace {

constexpr const char* expected_amount = "a number that is not negative";
constexpr const char* expected_share = "a share from 0 to 1, such as 0.8 or 80%";
constexpr const char* expected_support = "a number of rows, such as 20, or a share, such as 0.5%";

template <typename Number>
auto number_from(Number least) {
  return [least](std::string_view text) -> std::optional<Number> {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool valid = error == std::errc{} && end == text.end() && std::isfinite(value);
    return valid && value >= least ? std::optional(value) : std::nullopt;
  };
}

std::string expected_whole_number(Count least) {
  return fmt::format("a whole number, {} or more", least);
}

[[noreturn]] void refuse(std::string_view name, std::string_view expected, std::string_view text) {
  throw InputError(fmt::format("--{} takes {}, not '{}'", name, expected, text));
}

}  // namespace

template <typename Field, typename Parse>
void Options::add_parsed(About about, Field& field, std::string default_text, std::string expected,
                         Parse parse) {
  auto set = [&field, parse, name = about.name,
              expected = std::move(expected)](std::string_view text) {
    const auto value = parse(text);
    if (!value) refuse(name, expected, text);
    field = *value;
  };
  custom(std::move(about), Option::Arity::one, std::move(default_text), set);
}

void Options::custom(About about, Option::Arity arity, std::string default_text,
                     std::function<void(std::string_view)> set) {
  options_.push_back({std::move(about.name), std::move(about.placeholder), std::move(about.help),
                      std::move(default_text), arity, std::move(set)});
}

void Options::flag(std::string name, std::string help, bool& field) {
  auto set = [&field, name](std::string_view text) {
    if (text != "true" && text != "false") refuse(name, "true or false", text);
    field = text == "true";
  };
  custom({std::move(name), "", std::move(help)}, Option::Arity::flag, "", set);
}

void Options::add(About about, std::string& field) {
  custom(std::move(about), Option::Arity::one, field,
         [&field](std::string_view text) { field = text; });
}

void Options::add(About about, Count& field, Count least) {
  add_parsed(std::move(about), field, std::to_string(field), expected_whole_number(least),
             number_from(least));
}

void Options::add(About about, std::optional<Count>& field, Count least) {
  add_parsed(std::move(about), field, "", expected_whole_number(least), number_from(least));
}

void Options::add(About about, double& field) {
  add_parsed(std::move(about), field, fmt::to_string(field), expected_amount, number_from(0.0));
}

void Options::add(About about, std::optional<double>& field) {
  add_parsed(std::move(about), field, "", expected_amount, number_from(0.0));
}

void Options::add(About about, Fraction& field) {
  add_parsed(std::move(about), field, field.text(), expected_share, Fraction::parse);
}

void Options::add(About about, std::optional<Fraction>& field) {
  add_parsed(std::move(about), field, "", expected_share, Fraction::parse);
}

void Options::add(About about, Support& field) {
  add_parsed(std::move(about), field, field.text(), expected_support, Support::parse);
}

void Options::add(About about, std::optional<Support>& field) {
  add_parsed(std::move(about), field, "", expected_support, Support::parse);
}

void Options::repeated(About about, std::vector<std::string>& field) {
  custom(std::move(about), Option::Arity::repeated, "",
         [&field](std::string_view text) { field.emplace_back(text); });
}

void Options::list(About about, std::vector<std::string>& field) {
  repeated(std::move(about), field);
  options_.back().arity = Option::Arity::list;
}

void Options::add_choice(About about, const std::vector<std::string>& names, std::size_t current,
                         std::function<void(std::size_t)> set) {
  about.placeholder = fmt::to_string(fmt::join(names, "|"));
  auto set_by_name = [names, name = about.name, set = std::move(set)](std::string_view text) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) refuse(name, fmt::format("one of {}", fmt::join(names, ", ")), text);
    set(static_cast<std::size_t>(found - names.begin()));
  };
  custom(std::move(about), Option::Arity::one, names.at(current), set_by_name);
}

void Options::set(std::string_view name, std::string_view value) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  if (found == options_.end()) throw InputError(fmt::format("there is no option --{}", name));
  found->set(value);
}

}  // namespace roughcut
