#include "command.hpp"

namespace roughcut::cli {

void add_model_commands(Commands& /*commands*/) {}

}  // namespace roughcut::cli
