#include "roughcut/files/pieces.hpp"

#include <algorithm>
#include <vector>

namespace roughcut {

void write_in_pieces(std::size_t lines, std::size_t lines_per_piece, const AppendLines& append,
                     const ByteSink& sink, Job& job) {
  std::vector<std::string> pieces(4 * job.threads());
  for (std::size_t wave = 0; wave < lines; wave += pieces.size() * lines_per_piece) {
    job.check();
    const std::size_t count = std::min(pieces.size(), (lines - wave - 1) / lines_per_piece + 1);
    job.parallel_for(count, [&](std::size_t piece, std::size_t) {
      // Neighbouring strings share a cache line, so each grows elsewhere.
      std::string text = std::move(pieces[piece]);
      text.clear();
      const std::size_t first = wave + piece * lines_per_piece;
      append(first, std::min(lines, first + lines_per_piece), text);
      pieces[piece] = std::move(text);
    });
    for (std::size_t piece = 0; piece < count; ++piece) sink(pieces[piece]);
  }
}

}  // namespace roughcut
