#include "roughcut/files/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/utf8.hpp"

namespace roughcut {

Converter::Converter(const std::string& from, const std::string& to)
    : state_(iconv_open(to.c_str(), from.c_str())) {
  if (reinterpret_cast<std::intptr_t>(state_) == -1) {
    throw InputError(
        fmt::format("--encoding does not know {}; try utf-8, windows-1252, latin1 or "
                    "utf-16, or see `iconv -l`",
                    in_quotes(from == "UTF-8" ? to : from)));
  }
}

Converter::~Converter() {
  iconv_close(static_cast<iconv_t>(state_));
}

void Converter::convert(std::string_view& in, std::string& out) {
  std::array<char, 1 << 14> buffer{};
  for (bool more = !in.empty(); more;) {
    char* from = const_cast<char*>(in.data());
    char* to = buffer.data();
    std::size_t left = in.size();
    std::size_t room = buffer.size();
    const std::size_t status = iconv(static_cast<iconv_t>(state_), &from, &left, &to, &room);
    more = status == static_cast<std::size_t>(-1) && errno == E2BIG;
    in = {from, left};
    out.append(buffer.data(), to);
  }
}

DecodedText::DecodedText(std::string_view bytes, const std::string& encoding,
                         std::string_view source) {
  std::string_view rest;
  text_ = bytes;
  if (!encoding.empty()) {
    rest = bytes;
    Converter(encoding, "UTF-8").convert(rest, converted_);
    text_ = converted_;
  }
  if (const std::size_t valid = utf8_prefix(text_); valid < text_.size() || !rest.empty()) {
    const bool is_zero = valid < text_.size() && text_[valid] == '\0';
    throw InputError(fmt::format(
        "{}, line {}: {} not {} text; {}name the file's encoding with --encoding, such as "
        "--encoding windows-1252 or --encoding utf-16",
        source, last_line(text_.substr(0, valid)), is_zero ? "a zero byte is" : "the bytes are",
        encoding.empty() ? "UTF-8" : encoding, is_zero ? "remove it, or " : ""));
  }
  had_mark_ = text_.starts_with(byte_order_mark);
  if (had_mark_) text_.remove_prefix(byte_order_mark.size());
}

ByteSink encoding_sink(const std::string& encoding, ByteSink sink) {
  if (encoding.empty()) return sink;
  return [encoding, sink = std::move(sink),
          converter = std::make_shared<Converter>("UTF-8", encoding)](std::string_view text) {
    std::string bytes;
    converter->convert(text, bytes);
    if (!text.empty()) {
      throw InputError(fmt::format("{} cannot be written in {}; save the source as UTF-8",
                                   in_quotes(text.substr(0, text.find_first_of(",;\r\n"))),
                                   encoding));
    }
    sink(bytes);
  };
}

std::size_t last_line(std::string_view text) {
  std::size_t line = 1;
  char before = '\0';
  for (const char byte : text) {
    if (byte == '\r' || (byte == '\n' && before != '\r')) ++line;
    before = byte;
  }
  return line;
}

}  // namespace roughcut
