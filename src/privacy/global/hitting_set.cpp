#include "roughcut/privacy/global/hitting_set.hpp"

#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "roughcut/privacy/global/branching.hpp"

namespace roughcut {
namespace {

// The solver's tolerances are absolute, and a gain can be as small as one cell in a billion.
constexpr double gain_scale = 1e7;
constexpr HighsInt no_variable = -1;

// Maximize the gain of open gates. Only gates in a conflict, and their ancestors, are variables;
// any other is open whenever the variable above it is.
struct Program {
  Program(const Gates& gates, const Conflicts& conflicts) : variable_of(gates.size(), no_variable) {
    std::vector<bool> possible(gates.size());
    for (Gate gate = 0; gate < gates.size(); ++gate) {
      const Gate parent = gates.parents[gate];
      possible[gate] = !conflicts.shut(gate) && (parent == no_gate || possible[parent]);
    }
    for (const std::vector<Gate>& set : conflicts.sets()) {
      if (!std::ranges::all_of(set, [&](Gate gate) { return possible[gate]; })) continue;
      for (const Gate gate : set) add_variable(gates, gate);
      std::vector<HighsInt>& members = sets.emplace_back();
      for (const Gate gate : set) members.push_back(variable_of[gate]);
    }

    std::vector<HighsInt> deciding = variable_of;
    for (Gate gate = 0; gate < gates.size(); ++gate) {
      if (!possible[gate]) continue;
      const Gate parent = gates.parents[gate];
      if (deciding[gate] == no_variable && parent != no_gate) deciding[gate] = deciding[parent];
      (deciding[gate] == no_variable ? sure_gain : gains[deciding[gate]]) +=
          gain_scale * gates.gains[gate];
    }
  }

  void add_variable(const Gates& gates, Gate gate) {
    if (variable_of[gate] != no_variable) return;
    const Gate parent = gates.parents[gate];
    if (parent != no_gate) add_variable(gates, parent);
    variable_of[gate] = static_cast<HighsInt>(gains.size());
    gains.push_back(0);
    parents.push_back(parent == no_gate ? no_variable : variable_of[parent]);
  }

  std::vector<HighsInt> variable_of;
  std::vector<double> gains;
  double sure_gain = 0;
  std::vector<HighsInt> parents;
  std::vector<std::vector<HighsInt>> sets;
};

// The program's constraints, row by row.
struct Matrix {
  explicit Matrix(const Program& program) {
    for (std::size_t child = 0; child < program.parents.size(); ++child) {
      if (program.parents[child] == no_variable) continue;
      variables.insert(variables.end(), {static_cast<HighsInt>(child), program.parents[child]});
      factors.insert(factors.end(), {1, -1});
      end_row(0);
    }
    for (const std::vector<HighsInt>& set : program.sets) {
      variables.insert(variables.end(), set.begin(), set.end());
      factors.resize(variables.size(), 1);
      end_row(static_cast<double>(set.size() - 1));
    }
  }

  void end_row(double most) {
    row_starts.push_back(static_cast<HighsInt>(variables.size()));
    row_limits.push_back(most);
  }

  std::vector<HighsInt> row_starts{0};
  std::vector<HighsInt> variables;
  std::vector<double> factors;
  std::vector<double> row_limits;
};

// Improves `values`, and says whether they are then the best.
bool solve_by_branching(const Program& program, std::vector<double>& values, int most_nodes,
                        Job& job) {
  using Set = SmallProblem::Set;
  constexpr double work_for_each_node = 1e6;
  if (values.size() > SmallProblem::most_gates) return false;
  SmallProblem problem{program.gains, std::vector<Set>(values.size())};
  std::vector<Set> ancestors(values.size());
  Set open = 0;
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    const Set bit = Set{1} << variable;
    open |= values[variable] > 0 ? bit : 0;
    for (auto at = static_cast<HighsInt>(variable); at != no_variable; at = program.parents[at]) {
      problem.descendants[at] |= bit;
      ancestors[variable] |= Set{1} << at;
    }
  }
  for (const std::vector<HighsInt>& set : program.sets) {
    Set& conflict = problem.conflicts.emplace_back();
    for (const HighsInt variable : set) conflict |= ancestors[variable];
  }
  const bool proven = branch_on_gates(problem, open, work_for_each_node * most_nodes, job);
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    values[variable] = static_cast<double>(open >> variable & 1);
  }
  return proven;
}

void interrupt_if_stopped(int /*type*/, const char* /*message*/,
                          const HighsCallbackDataOut* /*out*/, HighsCallbackDataIn* in, void* job) {
  try {
    static_cast<Job*>(job)->check();
  } catch (const std::exception&) {
    in->user_interrupt = 1;
  }
}

// Improves `values`, and returns the most that any solution gains, or nothing if they are the best.
std::optional<double> solve_by_highs(const Program& program, std::vector<double>& values,
                                     int most_nodes, Job& job) {
  const std::unique_ptr<void, void (*)(void*)> owner(Highs_create(), Highs_destroy);
  void* const highs = owner.get();
  Highs_setBoolOptionValue(highs, "output_flag", 0);
  Highs_setDoubleOptionValue(highs, "mip_rel_gap", 0);
  Highs_setIntOptionValue(highs, "mip_max_nodes", most_nodes);
  Highs_setDoubleOptionValue(highs, "time_limit", std::max(job.seconds_left(), 0.0));
  // With a good start at hand, these cost more than they find.
  for (const char* option :
       {"mip_heuristic_run_feasibility_jump", "mip_heuristic_run_rins", "mip_heuristic_run_rens",
        "mip_heuristic_run_root_reduced_cost", "mip_allow_restart", "mip_detect_symmetry"}) {
    Highs_setBoolOptionValue(highs, option, 0);
  }
  Highs_setCallback(highs, interrupt_if_stopped, &job);
  Highs_startCallback(highs, kHighsCallbackMipInterrupt);

  const Matrix matrix(program);
  const std::vector<double> zeros(values.size(), 0);
  const std::vector<double> ones(values.size(), 1);
  const std::vector<double> no_floors(matrix.row_limits.size(), -Highs_getInfinity(highs));
  const std::vector<HighsInt> whole(values.size(), kHighsVarTypeInteger);
  Highs_passMip(highs, static_cast<HighsInt>(values.size()),
                static_cast<HighsInt>(matrix.row_limits.size()),
                static_cast<HighsInt>(matrix.variables.size()), kHighsMatrixFormatRowwise,
                kHighsObjSenseMaximize, 0, program.gains.data(), zeros.data(), ones.data(),
                no_floors.data(), matrix.row_limits.data(), matrix.row_starts.data(),
                matrix.variables.data(), matrix.factors.data(), whole.data());
  Highs_setSolution(highs, values.data(), nullptr, nullptr, nullptr);
  if (Highs_run(highs) == kHighsStatusError) {
    throw std::runtime_error("the solver HiGHS failed in the search for a cut");
  }
  job.check_all_but_time();

  HighsInt status = kHighsSolutionStatusNone;
  Highs_getIntInfoValue(highs, "primal_solution_status", &status);
  if (status == kHighsSolutionStatusFeasible) {
    Highs_getSolution(highs, values.data(), nullptr, nullptr, nullptr);
  }
  if (Highs_getModelStatus(highs) == kHighsModelStatusOptimal) return std::nullopt;
  double most_gain = 0;
  Highs_getDoubleInfoValue(highs, "mip_dual_bound", &most_gain);
  double found = 0;
  double all = 0;
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    found += values[variable] * program.gains[variable];
    all += program.gains[variable];
  }
  // A run that was stopped before its first relaxation has no bound to give.
  return most_gain > found ? std::min(most_gain, all) : all;
}

}  // namespace

HittingSet solve_hitting_set(const Gates& gates, const Conflicts& conflicts, const Cut& start,
                             int most_nodes, Job& job) {
  const Program program(gates, conflicts);
  std::vector<double> values(program.gains.size());
  for (Gate gate = 0; gate < gates.size(); ++gate) {
    if (program.variable_of[gate] != no_variable) values[program.variable_of[gate]] = start[gate];
  }
  const std::optional<double> most_gain =
      values.empty() || solve_by_branching(program, values, most_nodes, job)
          ? std::nullopt
          : solve_by_highs(program, values, most_nodes, job);

  HittingSet result{Cut(gates.size()), 0, !most_gain};
  for (Gate gate = 0; gate < gates.size(); ++gate) {
    const HighsInt variable = program.variable_of[gate];
    result.cut[gate] = variable != no_variable && values[variable] > 0.5;
  }
  conflicts.fill(result.cut);
  result.lower_bound =
      most_gain ? std::max(gates.closed_loss - (program.sure_gain + *most_gain) / gain_scale, 0.0)
                : gates.loss(result.cut);
  return result;
}

}  // namespace roughcut
