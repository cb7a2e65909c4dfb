#include "roughcut/io/sheet_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/files/arff.hpp"
#include "roughcut/files/basket_lines.hpp"
#include "roughcut/files/delimited_writer.hpp"
#include "roughcut/files/encoding.hpp"
#include "roughcut/files/json_writer.hpp"
#include "roughcut/files/margin_rows.hpp"
#include "roughcut/files/text_file.hpp"
#include "roughcut/io/arrow_formats.hpp"
#include "roughcut/io/csv_reader.hpp"
#include "roughcut/io/json_reader.hpp"
#include "roughcut/io/xlsx/workbook.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

// What a file's name says: `data.TSV.gz` has the extension `.tsv`, and is packed.
struct FileName {
  std::string extension;
  std::optional<Packing> packing;

  explicit FileName(const std::filesystem::path& path)
      : extension(folded(path.extension().string())) {
    if (extension == ".gz") packing = Packing::gzip;
    if (extension == ".zst") packing = Packing::zstd;
    if (packing) extension = folded(path.stem().extension().string());
  }

  [[nodiscard]] bool is(std::initializer_list<std::string_view> extensions) const {
    return std::ranges::count(extensions, extension) > 0;
  }
  [[nodiscard]] bool is_tsv() const { return is({".tsv", ".tab"}); }
  [[nodiscard]] bool is_parquet() const { return is({".parquet", ".pq"}); }
  [[nodiscard]] bool is_json_lines() const { return is({".jsonl", ".ndjson"}); }
};

bool looks_like_json(std::string_view text) {
  const std::string start = folded(text.substr(0, 64));
  return start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[\"") ||
         start.starts_with("[[");
}

Sheet parse_text(std::string_view bytes, const FileName& name, const std::string& source,
                 const FileOptions& options, Job& job) {
  const DecodedText decoded(bytes, options.encoding, source);
  const std::string_view text = decoded.view();
  if (name.is({".arff"}) || looks_like_arff(text)) return parse_arff(text, source, job);
  if (name.is_json_lines() || name.is({".json"}) || (!options.delimiter && looks_like_json(text)))
    return parse_json_rows(text, source, job);

  Sheet sheet;
  if (options.baskets) {
    sheet = parse_basket_lines(text, source, options.delimiter, options.header_row, job);
  } else {
    TableLayout layout = table_layout(text, source, options.delimiter, options.header_row);
    layout.keep_empty_rows = options.keep_empty_rows;
    sheet = parse_csv(text, source, layout, job);
    if (!options.header_row) check_margin_rows(sheet, layout.header_line, job);
    if (layout.title_rows > 0) {
      job.notice(fmt::format("{}: the header is on line {}; what is above it is skipped as a title",
                             source, layout.header_line));
    }
  }
  sheet.dialect.byte_order_mark = decoded.had_mark();
  sheet.dialect.encoding = options.encoding;
  sheet.dialect.named_tsv = name.is_tsv();
  return sheet;
}

Sheet parse_unpacked(std::string_view bytes, const FileName& name, const std::string& source,
                     const FileOptions& options, Job& job) {
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(
        fmt::format("{} is an old .xls workbook, or has a password; save it as .xlsx "
                    "without one, or as CSV",
                    source));
  }
  if (bytes.starts_with("PK\x03\x04")) return parse_workbook(bytes, source, options, job);
  if (!options.sheet.empty())
    throw InputError(fmt::format("--sheet is for workbooks, and {} is not one", source));
  if (name.is_parquet() || (bytes.starts_with("PAR1") && bytes.ends_with("PAR1")))
    return parse_parquet(bytes, source, job);
  return parse_text(bytes, name, source, options, job);
}

void write_unpacked(const Sheet& sheet, const FileName& name, const ByteSink& sink, Job& job) {
  if (name.is_parquet()) return write_parquet(sheet, sink, job);
  if (name.is({".xlsx"})) return write_workbook(sheet, sink, job);
  if (name.is({".arff"})) return write_arff(sheet, sink, job);
  if (name.is_json_lines()) return write_json_lines(sheet, sink, job);
  if (name.is({".json"})) return write_json_array(sheet, sink, job);
  Dialect dialect = sheet.dialect;
  if (name.is_tsv()) dialect.delimiter = '\t';
  if (name.is({".csv"}) && dialect.named_tsv) dialect.delimiter = ',';
  write_delimited(sheet, dialect, sink, job);
}

}  // namespace

void FileOptions::declare(Options& options) {
  options.flag("baskets", "Read one basket of items from each line", baskets);
  options.add({"encoding", "NAME", "The encoding of text files that are not UTF-8"}, encoding);
  options.custom({"delimiter", "CHAR", "comma, semicolon, tab, bar or space (default: found)"},
                 Option::Arity::one, "",
                 [this](std::string_view text) { delimiter = parse_delimiter(text); });
  options.add(
      {"header-row", "N",
       "The line that holds the column names; for baskets, the last line to skip (default: found)"},
      header_row, 0);
  options.add({"sheet", "NAME", "The workbook's sheet, by name or number (default: the first)"},
              sheet);
}

Sheet parse_sheet(std::string_view bytes, const std::filesystem::path& path,
                  const FileOptions& options, Job& job) {
  const std::string source = source_name(path);
  if (options.header_row == 0 && !options.baskets)
    throw InputError("--header-row counts from 1, since a table needs a line of column names");
  std::string unpacked;
  if (const bool gzip = bytes.starts_with("\x1F\x8B");
      gzip || bytes.starts_with("\x28\xB5\x2F\xFD"))
    bytes = unpacked = unpack(bytes, gzip ? Packing::gzip : Packing::zstd, source, job);
  Sheet sheet = parse_unpacked(bytes, FileName(path), source, options, job);
  if (options.baskets && !sheet.basket_lines && sheet.rows() > 0) {
    throw InputError(
        fmt::format("{} is a table, with no basket on each line; name its id and item "
                    "columns with --baskets-by instead of --baskets",
                    source));
  }
  return sheet;
}

Sheet read_sheet(const std::filesystem::path& path, const FileOptions& options, Job& job) {
  job.begin("reading " + source_name(path), "give fewer rows or columns");
  const FileBytes bytes(path, [&](std::size_t size) {
    job.check();
    job.require_memory(size);
  });
  return parse_sheet(bytes.view(), path, options, job);
}

void check_sheet_name(const std::filesystem::path& path) {
  const FileName name(path);
  if (name.is({".xls", ".xlsm", ".xlsb", ".ods", ".feather", ".arrow", ".orc", ".avro", ".sav",
               ".dta", ".rds", ".db", ".sqlite", ".xml", ".html", ".pdf", ".zip", ".bz2", ".xz"})) {
    throw InputError(
        fmt::format("cannot write {} files; name the output .csv, .tsv, .csv.gz, "
                    ".parquet, .xlsx, .jsonl or .arff",
                    name.extension));
  }
}

void write_sheet(const Sheet& sheet, OutputFile& file, Job& job) {
  check_sheet_name(file.path());
  job.begin("writing " + file.path().string());
  const FileName name(file.path());
  const ByteSink sink = [&](std::string_view bytes) { file.write(bytes); };
  if (!name.packing) return write_unpacked(sheet, name, sink, job);
  write_packed(*name.packing, sink,
               [&](const ByteSink& packed) { write_unpacked(sheet, name, packed, job); });
}

}  // namespace roughcut
