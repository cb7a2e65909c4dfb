#pragma once

#include <cstdint>

namespace roughcut {

/// A number that looks random, and is the same on every machine: the SplitMix64 finalizer over
/// `state` and `next`. Chained, it hashes a sequence.
inline std::uint64_t scramble(std::uint64_t state, std::uint64_t next) {
  std::uint64_t bits = state + (next + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace roughcut
