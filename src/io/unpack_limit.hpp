#pragma once

#include <fmt/format.h>

#include <string_view>

#include "roughcut/table/limits.hpp"

namespace roughcut {

/// Throws InputError if a file unpacks to more than the limit, or to so many times its own size
/// that it can hardly be a table. It is called as the size grows, so the refusal comes early.
inline void check_unpacked_size(std::size_t unpacked, std::size_t packed, std::string_view source) {
  if (unpacked > limits::unpacked_bytes ||
      (unpacked > limits::always_unpacked_bytes && unpacked / limits::packing_ratio > packed)) {
    throw InputError(fmt::format(
        "{} unpacks to more than the limit of {} GiB, or of {} times its size; if it is what you "
        "expect, give its table as a plain CSV file",
        source, limits::unpacked_bytes >> 30, limits::packing_ratio));
  }
}

}  // namespace roughcut
