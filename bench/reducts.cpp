// Times the whole `reducts` job on a file that is already read.
//
// Usage: bench_reducts DATA REPEATS [OPTION=VALUE ...]
// Prints the number of reducts, whether that is all of them, and the least seconds that a run took.

#include "roughcut/rough/reducts.hpp"

#include <fmt/format.h>

#include <chrono>

#include "roughcut/io/sheet_files.hpp"

int main(int count, char** words) try {
  using namespace roughcut;
  const std::vector<std::string> arguments(words + 1, words + count);
  const int repeats = std::stoi(arguments.at(1));
  ReductsOptions asked;
  Options options;
  asked.declare(options);
  for (const std::string& word : std::span(arguments).subspan(2)) {
    options.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  }
  Job job;
  const Dataset data{read_sheet(arguments[0], {}, job)};
  Reducts result;
  auto least = std::chrono::duration<double>::max();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    result = find_reducts(data, asked, job);
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  fmt::println("{} {} {:.5f}", result.count, result.complete, least.count());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
