#include "roughcut/job/version.hpp"

namespace roughcut {

std::string_view version() {
  return ROUGHCUT_VERSION;
}

}  // namespace roughcut
