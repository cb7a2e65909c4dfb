#include "command.hpp"

namespace roughcut::cli {

void add_rough_commands(Commands& /*commands*/) {}

}  // namespace roughcut::cli
