#include "roughcut/io/arrow_formats.hpp"

#include <arrow/c/bridge.h>
#include <arrow/io/compressed.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <arrow/util/compression.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include "roughcut/io/unpack_limit.hpp"
#include "roughcut/table/arrow_abi.hpp"
#include "roughcut/table/arrow_stream.hpp"
#include "roughcut/table/each_column.hpp"

namespace roughcut {
namespace {

// Turns Arrow's statuses into errors that start with what was being done.
struct Attempt {
  std::string failure;

  void operator()(const arrow::Status& status) const {
    if (status.IsOutOfMemory()) throw std::bad_alloc();
    if (!status.ok()) throw InputError(failure + ": " + status.message());
  }
  template <typename Value>
  Value operator()(arrow::Result<Value> result) const {
    (*this)(result.status());
    return std::move(result).ValueUnsafe();
  }
};

std::shared_ptr<arrow::io::BufferReader> reader_of(std::string_view bytes) {
  return std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
}

std::unique_ptr<arrow::util::Codec> codec_for(Packing packing) {
  constexpr int quick_level = 3;
  return Attempt{"cannot compress"}(arrow::util::Codec::Create(
      packing == Packing::gzip ? arrow::Compression::GZIP : arrow::Compression::ZSTD, quick_level));
}

// A stream that leads to the sink. The sink's exceptions may not pass through
// Arrow, whose destructors write too, so the first is held back until Arrow has returned.
class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(const ByteSink& sink) : sink_(sink) {}

  void check(const arrow::Status& status) const {
    if (failure_) std::rethrow_exception(failure_);
    Attempt{"cannot write the output"}(status);
  }

  arrow::Status Write(const void* data, std::int64_t size) override {
    try {
      if (!failure_) sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    } catch (...) {
      failure_ = std::current_exception();
    }
    written_ += size;
    return arrow::Status::OK();
  }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return written_; }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  const ByteSink& sink_;
  std::int64_t written_ = 0;
  std::exception_ptr failure_;
};

std::unique_ptr<parquet::arrow::FileReader> open_parquet(std::string_view bytes,
                                                         const std::string& source,
                                                         const Attempt& attempt, Job& job) {
  parquet::arrow::FileReaderBuilder builder;
  attempt(builder.Open(reader_of(bytes)));
  const auto metadata = builder.raw_reader()->metadata();
  const auto rows = static_cast<std::size_t>(metadata->num_rows());
  check_shape(source, metadata->num_columns(), rows);
  std::size_t unpacked = 0;
  for (int group = 0; group < metadata->num_row_groups(); ++group) {
    unpacked += metadata->RowGroup(group)->total_byte_size();
    check_unpacked_size(unpacked, bytes.size(), source);
  }
  job.require_memory(unpacked + rows * metadata->num_columns() * (sizeof(double) + sizeof(Code)));

  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_pre_buffer(false);
  for (int column = 0; column < metadata->num_columns(); ++column)
    properties.set_read_dictionary(column, true);
  return attempt(builder.properties(properties)->Build());
}

}  // namespace

Sheet parse_parquet(std::string_view bytes, const std::string& source, Job& job) {
  const Attempt attempt{source + " is damaged, or is not a Parquet file"};
  arrow::FieldVector fields;
  arrow::ChunkedArrayVector columns;
  try {
    const auto reader = open_parquet(bytes, source, attempt, job);
    std::shared_ptr<arrow::Schema> schema;
    attempt(reader->GetSchema(&schema));
    std::vector<int> kept;
    for (int index = 0; index < schema->num_fields(); ++index) {
      // pandas saves its row numbers under such a name.
      if (schema->field(index)->name().starts_with("__index_level_")) continue;
      kept.push_back(index);
      fields.push_back(schema->field(index));
    }
    columns.resize(kept.size());
    const auto rows = reader->parquet_reader()->metadata()->num_rows();
    for_each_column(kept.size(), rows, job, [&](std::size_t place) {
      attempt(reader->ReadColumn(kept[place], &columns[place]));
      attempt(columns[place]->ValidateFull());
    });
  } catch (const parquet::ParquetException& error) {
    attempt(arrow::Status::Invalid(error.what()));
  }
  const auto table = arrow::Table::Make(arrow::schema(fields), columns);
  attempt(table->Validate());
  ArrowArrayStream stream{};
  attempt(
      arrow::ExportRecordBatchReader(std::make_shared<arrow::TableBatchReader>(table), &stream));
  return sheet_from_arrow(stream, source, job);
}

void write_parquet(const Sheet& sheet, const ByteSink& sink, Job& job) {
  const Attempt attempt{"cannot write Parquet"};
  ArrowArrayStream stream{};
  sheet_to_arrow(sheet, stream, job);
  const auto batch = attempt(attempt(arrow::ImportRecordBatchReader(&stream))->Next());
  const auto out = std::make_shared<SinkStream>(sink);
  parquet::WriterProperties::Builder settings;
  for (const SheetColumn& column : sheet.columns) {
    if (column.dictionary_size() > sheet.rows() / 2) settings.disable_dictionary(column.name);
  }
  constexpr std::int64_t rows_per_group = 1 << 18;
  const auto properties = settings.compression(arrow::Compression::SNAPPY)
                              ->max_row_group_length(rows_per_group)
                              ->build();
  // Arrow encodes a group's columns side by side, on a pool that keeps to the job's threads.
  const auto pool = attempt(arrow::internal::ThreadPool::Make(static_cast<int>(job.threads())));
  const auto writer = attempt(parquet::arrow::FileWriter::Open(
      *batch->schema(), arrow::default_memory_pool(), out, properties,
      parquet::ArrowWriterProperties::Builder()
          .set_use_threads(true)
          ->set_executor(pool.get())
          ->build()));
  for (std::int64_t first = 0; first < batch->num_rows(); first += rows_per_group) {
    job.check();
    out->check(writer->WriteRecordBatch(*batch->Slice(first, rows_per_group)));
  }
  out->check(writer->Close());
}

std::string unpack(std::string_view bytes, Packing packing, const std::string& source, Job& job) {
  const Attempt attempt{source + " is damaged or cut short"};
  const auto codec = codec_for(packing);
  const auto packed = reader_of(bytes);
  const auto stream = attempt(arrow::io::CompressedInputStream::Make(codec.get(), packed));
  std::string text;
  std::string piece(std::size_t{1} << 18, '\0');
  while (const auto count = attempt(stream->Read(std::ssize(piece), piece.data()))) {
    job.check();
    check_unpacked_size(text.size() + count, attempt(packed->Tell()), source);
    if (text.size() + count > text.capacity()) job.require_memory(text.size());
    text.append(piece, 0, count);
  }
  return text;
}

void write_packed(Packing packing, const ByteSink& sink,
                  const std::function<void(const ByteSink&)>& write) {
  const auto codec = codec_for(packing);
  const auto out = std::make_shared<SinkStream>(sink);
  const auto stream =
      Attempt{"cannot compress"}(arrow::io::CompressedOutputStream::Make(codec.get(), out));
  write(
      [&](std::string_view bytes) { out->check(stream->Write(bytes.data(), std::ssize(bytes))); });
  out->check(stream->Close());
}

}  // namespace roughcut
