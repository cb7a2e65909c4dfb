#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "roughcut/job/job.hpp"

namespace roughcut {

/// Takes a file's bytes, a piece at a time.
using ByteSink = std::function<void(std::string_view)>;

/// Appends the text of the lines from `first` to before `end`.
using AppendLines = std::function<void(std::size_t first, std::size_t end, std::string&)>;

/// Makes the text of many lines on all threads, and passes it to `sink` in order, on the calling
/// one.
void write_in_pieces(std::size_t lines, std::size_t lines_per_piece, const AppendLines& append,
                     const ByteSink& sink, Job& job);

}  // namespace roughcut
