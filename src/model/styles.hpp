#pragma once

#include "roughcut/model/learn.hpp"

namespace roughcut {

/// Runs the learner of the training's style.
Model learn_style(const Training& training, const LearnOptions& options, Job& job, bool announce);

}  // namespace roughcut
