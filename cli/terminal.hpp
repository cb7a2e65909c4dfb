#pragma once

#include <string_view>
#include <thread>

#include "roughcut/job/job.hpp"

namespace roughcut::cli {

/// Writes to standard output. On a terminal, control characters are shown as escapes.
void print(std::string_view text);

/// Writes a notice or an error to standard error.
void tell(std::string_view message);

/// While it lives, a slow job's progress shows on the terminal, and Ctrl-C cancels the job.
class Watch {
 public:
  explicit Watch(Job& job);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  std::jthread display_;
};

/// Ends the process as the signal that cancelled the job would have, so that scripts stop too.
[[noreturn]] void die_of_interrupt();

}  // namespace roughcut::cli
