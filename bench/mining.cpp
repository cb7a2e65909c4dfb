// Times the search on data that is already loaded, from values to counted rules.
//
// Usage: bench_mining DATA GOAL REPEATS [OPTION=VALUE ...], where GOAL is all, minimal or defaults.
// Prints the rules, the sums of count and of covered, the least seconds that a run took, and the
// peak memory in MB.

#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <map>

#include "roughcut/files/taxonomy_files.hpp"
#include "roughcut/io/sheet_files.hpp"
#include "roughcut/rules/mining_options.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {
namespace {

// Unlike getrusage's figure, this one does not include the parent's memory at the fork.
long peak_megabytes() {
  std::ifstream status("/proc/self/status");
  long kilobytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kilobytes;
  return kilobytes / 1024;
}

void time_search(const std::vector<std::string>& words) {
  RulesOptions rules;
  FileOptions file;
  TaxonomyFiles taxonomy_files;
  JobOptions job_options;
  Options options;
  rules.declare(options);
  file.declare(options);
  taxonomy_files.declare(options);
  job_options.declare(options);
  for (const std::string& word : std::span(words).subspan(3)) {
    options.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  }

  Job loading;
  const Dataset data{read_sheet(words.at(0), file, loading), read_hierarchies(taxonomy_files, {})};
  const QuestionOptions& asked = rules.mining.question;
  std::function<Itemized()> make_items;
  if (holds_baskets(data.sheet, rules.baskets)) {
    make_items = [&, baskets = read_baskets(data.sheet, rules.baskets, asked.table, loading)] {
      const auto taxonomy = given_taxonomy(data, baskets);
      return itemize(baskets, taxonomy, find_target(asked.target, baskets, taxonomy));
    };
  } else {
    make_items = [question = prepare_question(data, asked, loading)] { return itemize(question); };
  }

  const std::map<std::string, Goal> goals{
      {"all", Goal::all}, {"minimal", Goal::minimal}, {"defaults", Goal::defaults}};
  RuleTotals totals;
  auto least = std::chrono::duration<double>::max();
  for (int repeat = std::stoi(words.at(2)); repeat > 0; --repeat) {
    const auto start = std::chrono::steady_clock::now();
    Job job(job_options);
    const Itemized items = make_items();
    totals = count_rules(items.rows,
                         {.goal = goals.at(words.at(1)),
                          .min_count = rules.mining.min_support->rows_of(items.vocabulary.rows),
                          .min_confidence = rules.mining.min_confidence},
                         job);
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  fmt::println("{} {} {} {:.5f} {}", totals.rules, totals.count, totals.covered, least.count(),
               peak_megabytes());
}

}  // namespace
}  // namespace roughcut

int main(int count, char** words) try {
  roughcut::time_search({words + 1, words + count});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
