#include "roughcut/job/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>
#include <string>

namespace roughcut {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

struct Usage {
  std::size_t mapped = 0;
  std::size_t resident = 0;
};

Usage usage() {
  Usage pages;
  std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return {pages.mapped * page, pages.resident * page};
}

std::size_t free_on_machine() {
  std::ifstream file("/proc/meminfo");
  std::size_t kilobytes = 0;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kilobytes) return kilobytes * 1024;
  }
  return unlimited;
}

std::size_t control_group_limit() {
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t bytes = 0; std::ifstream(path) >> bytes) return bytes;
  }
  return unlimited;
}

std::size_t left(std::size_t limit, std::size_t used) {
  return limit - std::min(limit, used);
}

}  // namespace

std::size_t resident_bytes() {
  return usage().resident;
}

std::size_t available_bytes() {
  const Usage used = usage();
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({free_on_machine(), left(control_group_limit(), used.resident),
                   left(address_space.rlim_cur, used.mapped)});
}

void map_ahead(void* start, std::size_t bytes) {
  constexpr std::size_t worthwhile = std::size_t{1} << 20;
  constexpr int populate_write = 23;  // Since Linux 5.14. An older one refuses, which does no harm.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (bytes < worthwhile || std::align(page, page, start, bytes) == nullptr) return;
  madvise(start, bytes / page * page, MADV_HUGEPAGE);
  madvise(start, bytes / page * page, populate_write);
}

}  // namespace roughcut
