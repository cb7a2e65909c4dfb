#pragma once

#include "roughcut/present/format.hpp"
#include "roughcut/rough/reducts.hpp"

namespace roughcut {

/// CSV has a line for each reduct or, with --rows, for each row of each upper approximation.
void write_reducts(const Reducts& result, Format format, const Write& write);

/// `292 reducts`, `At least 1,200 reducts of at most 5 columns`
std::string reducts_headline(const Reducts& result);

}  // namespace roughcut
