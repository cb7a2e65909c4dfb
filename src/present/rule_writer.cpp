#include "roughcut/present/rule_writer.hpp"

#include <algorithm>

namespace roughcut {

void RuleWriter::write_page(const MinedRules& page) {
  if (!lines_) {
    vocabulary_ = page.vocabulary;
    lines_.emplace(vocabulary_, format_);
    if (format_ == Format::csv) write_(RuleLines::csv_header(page.table) + '\n');
    if (format_ == Format::json) write_("[");
  }

  constexpr std::size_t rules_per_piece = 4096;
  const std::size_t rules = page.table.rules.size();
  std::vector<std::string> pieces(4 * job_.threads());
  for (std::size_t first = 0; first < rules; first += pieces.size() * rules_per_piece) {
    job_.check();
    const std::size_t count = std::min(pieces.size(), (rules - first - 1) / rules_per_piece + 1);
    job_.parallel_for(count, [&](std::size_t piece, std::size_t) {
      std::string text = std::move(pieces[piece]);
      text.clear();
      const std::size_t begin = first + piece * rules_per_piece;
      for (std::size_t at = begin; at < std::min(rules, begin + rules_per_piece); ++at) {
        if (format_ == Format::json) text += written_ + at == 0 ? "\n" : ",\n";
        lines_->append(text, page.table, at);
        if (format_ != Format::json) text += '\n';
      }
      pieces[piece] = std::move(text);
    });
    for (std::size_t piece = 0; piece < count; ++piece) write_(pieces[piece]);
  }
  written_ += rules;
}

void RuleWriter::finish(const MinedRules& result) {
  if (result.counted_only) {
    write_(std::to_string(result.total) + '\n');
    return;
  }
  job_.begin("writing rules", "list fewer rules with --top");
  write_page(result);
  if (format_ == Format::json) write_(written_ == 0 ? "]\n" : "\n]\n");
}

}  // namespace roughcut
