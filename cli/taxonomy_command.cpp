#include "command.hpp"

namespace roughcut::cli {

void add_taxonomy_command(Commands& /*commands*/) {}

}  // namespace roughcut::cli
