#include "command.hpp"

namespace roughcut::cli {

void add_privacy_commands(Commands& /*commands*/) {}

}  // namespace roughcut::cli
