// Times `predict` on a loaded table. Usage: bench_predict MODEL.json DATA
// Prints the rows and the seconds of the fastest of three runs.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "roughcut/files/text_file.hpp"
#include "roughcut/io/sheet_files.hpp"
#include "roughcut/model/predict.hpp"
#include "roughcut/store/model_file.hpp"

int main(int count, char** arguments) try {
  using namespace roughcut;
  using Clock = std::chrono::steady_clock;
  if (count != 3) return 2;
  Job job;
  const Model model = model_from_json(read_text_file(arguments[1]), arguments[1]);
  const Sheet sheet = read_sheet(arguments[2], {}, job);
  std::chrono::duration<double> fastest = std::chrono::hours(1);
  for (int run = 0; run < 3; ++run) {
    const auto start = Clock::now();
    const Predictions predictions = predict(model, sheet, {}, job);
    fastest = std::min<decltype(fastest)>(fastest, Clock::now() - start);
  }
  fmt::print("{} {}\n", sheet.rows(), fastest.count());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
