#pragma once

#include <span>

#include "command.hpp"

namespace roughcut::cli {

/// Fills in the command that the words name, and returns it. For --help and --version it prints
/// the answer and returns null. Throws InputError on bad usage.
Command* parse_command_line(std::span<char*> words, const Commands& commands,
                            JobOptions& job_options);

}  // namespace roughcut::cli
