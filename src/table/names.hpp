#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "roughcut/table/strings.hpp"

namespace roughcut {

/// The one of `names` that `wanted` is most likely a slip for, if any is close.
std::optional<std::size_t> nearest_name(std::string_view wanted, const Strings& names);

/// The end of a message about an unknown name: "did you mean 'age'?", or else "choose from 'a',
/// 'b', ...".
std::string suggestion(std::string_view wanted, const Strings& names);

/// The name that is exactly `wanted`, or else the only one that differs just in case or spaces.
std::optional<std::size_t> find_name(std::string_view wanted, const Strings& names);

/// As `find_name`, among the columns of `source`. Throws InputError if `option` asked in vain.
std::size_t find_column(std::string_view wanted, const Strings& names, std::string_view source,
                        std::string_view option);

/// The text in single quotes, cut short if it is too long for a message.
std::string in_quotes(std::string_view text);

/// The text as one word of a shell command, for a fix that the user can paste.
std::string shell_word(const std::string& text);

/// `column 'a'`, `columns 'a' and 'b'`, or `columns 'a', 'b', 'c', 'd', 'e' and 12 more`, for a
/// notice that must stay one line.
std::string columns_in_words(std::span<const std::string> names);

/// `12,345`
std::string with_commas(std::int64_t number);

}  // namespace roughcut
