#pragma once

#include <string>
#include <string_view>

#include "roughcut/files/pieces.hpp"

namespace roughcut {

constexpr std::string_view byte_order_mark = "\ufeff";

/// Bytes as UTF-8 text, without a byte order mark. It may refer to the bytes.
class DecodedText {
 public:
  /// Throws InputError, naming the line, for bytes that are not text in `encoding`, which is UTF-8
  /// if it is empty.
  DecodedText(std::string_view bytes, const std::string& encoding, std::string_view source);
  DecodedText(const DecodedText&) = delete;
  DecodedText& operator=(const DecodedText&) = delete;

  [[nodiscard]] std::string_view view() const { return text_; }
  [[nodiscard]] bool had_mark() const { return had_mark_; }

 private:
  std::string converted_;
  std::string_view text_;
  bool had_mark_ = false;
};

/// Converts one stream of text between encodings, in pieces that end at whole characters.
class Converter {
 public:
  /// Throws InputError for an encoding that iconv does not know.
  Converter(const std::string& from, const std::string& to);
  ~Converter();
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  /// Appends to `out`, and takes from `in` all that it could convert.
  void convert(std::string_view& in, std::string& out);

 private:
  void* state_;
};

/// Passes UTF-8 text on to `sink` in that encoding, or as it is if none is named. It throws
/// InputError for a character that the encoding lacks.
ByteSink encoding_sink(const std::string& encoding, ByteSink sink);

/// The number of the line on which the text ends. LF, CR LF and CR each end a line.
std::size_t last_line(std::string_view text);

}  // namespace roughcut
