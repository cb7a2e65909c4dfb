#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "roughcut/files/row_writer.hpp"

/// Parquet and compressed files, through the Arrow library.
namespace roughcut {

Sheet parse_parquet(std::string_view bytes, const std::string& source, Job& job);
void write_parquet(const Sheet& sheet, const ByteSink& sink, Job& job);

enum class Packing { gzip, zstd };

/// Throws InputError if the bytes are damaged, cut short, or unpack to more than the limit.
std::string unpack(std::string_view bytes, Packing packing, const std::string& source, Job& job);

/// Compresses what `write` gives to its argument.
void write_packed(Packing packing, const ByteSink& sink,
                  const std::function<void(const ByteSink&)>& write);

}  // namespace roughcut
