// Times reading a file, reading its cells as values, and writing it: bench_files IN OUT

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <utility>

#include "roughcut/io/sheet_files.hpp"
#include "roughcut/table/table.hpp"

int main(int count, char** words) try {
  using namespace roughcut;
  if (count != 3) throw std::invalid_argument("usage: bench_files IN OUT");
  auto last = std::chrono::steady_clock::now();
  const auto lap = [&] {
    const auto before = std::exchange(last, std::chrono::steady_clock::now());
    fmt::println("{}", std::chrono::duration<double>(last - before).count());
  };
  Job job;
  const Sheet sheet = read_sheet(words[1], {}, job);
  lap();
  const Table table = read_table(sheet, {}, job);
  lap();
  OutputFile file(words[2], {});
  write_sheet(sheet, file, job);
  lap();
  file.commit();
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
