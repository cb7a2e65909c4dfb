#pragma once

#include <stdexcept>

namespace roughcut {

/// Bad data or options. The message names the place, the cause and the fix.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A release was asked for, and no safe one can be made.
struct UnsafeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The time or memory limit stopped the job before it had a complete result.
struct LimitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The caller asked the job to stop.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace roughcut
