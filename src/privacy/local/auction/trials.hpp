#pragma once

#include "roughcut/privacy/local/auction/roster.hpp"
#include "roughcut/privacy/local/auction/stock.hpp"

namespace roughcut::local {

/// Improves a zone in which no lot is oversold, and leaves it so. Inertia hides from the rounds any
/// gain that is smaller than itself. So here a closed tuple that is near a profit is made to open,
/// the few disputes that follow are bid out, and all is undone unless the true cost has fallen
/// (iterated local search). It stops after `most_work` looks at a lot.
void run_trials(const Market& market, Stock& stock, Roster& roster, std::size_t zone, float inertia,
                double most_work, Job& job);

}  // namespace roughcut::local
