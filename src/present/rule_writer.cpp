#include "roughcut/present/rule_writer.hpp"

#include "roughcut/files/pieces.hpp"

namespace roughcut {

void RuleWriter::write_page(const MinedRules& page) {
  if (!lines_) {
    vocabulary_ = page.vocabulary;
    lines_.emplace(vocabulary_, format_);
    if (format_ == Format::csv) write_(RuleLines::csv_header(page.table) + '\n');
    if (format_ == Format::json) write_("[");
  }

  constexpr std::size_t rules_per_piece = 4096;
  const auto append = [&](std::size_t first, std::size_t end, std::string& text) {
    for (std::size_t at = first; at < end; ++at) {
      if (format_ == Format::json) text += written_ + at == 0 ? "\n" : ",\n";
      lines_->append(text, page.table, at);
      if (format_ != Format::json) text += '\n';
    }
  };
  write_in_pieces(page.table.rules.size(), rules_per_piece, append, write_, job_);
  written_ += page.table.rules.size();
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
