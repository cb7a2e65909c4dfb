#pragma once

#include <string>

#include "roughcut/job/errors.hpp"

namespace roughcut::reference {

/// The message of the InputError that `work` throws; empty if it throws none.
template <typename Work>
std::string refusal(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

}  // namespace roughcut::reference
