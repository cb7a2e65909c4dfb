#pragma once

#include "roughcut/model/learners/committee.hpp"

namespace roughcut::learners {

/// About `count` made-up examples near the real ones, each with the label that `vote` gives it.
///
/// A short list that is fitted to a few noisy rows follows their accidents. A vote averages those
/// away, and can be asked about as many rows as the list needs (Breiman and Shang, "Born again
/// trees", 1996). A made-up example is a real one with some cells taken from others. Together they
/// weigh what the real ones do.
Examples taught_examples(const Attributes& attributes, const Examples& real, const Vote& vote,
                         std::size_t count, Job& job);

}  // namespace roughcut::learners
