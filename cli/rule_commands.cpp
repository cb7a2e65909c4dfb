#include "command.hpp"

namespace roughcut::cli {

void add_rule_commands(Commands& /*commands*/) {}

}  // namespace roughcut::cli
