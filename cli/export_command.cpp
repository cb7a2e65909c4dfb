#include "command.hpp"

namespace roughcut::cli {

void add_export_command(Commands& /*commands*/) {}

}  // namespace roughcut::cli
