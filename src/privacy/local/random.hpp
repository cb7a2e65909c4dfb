#pragma once

#include <cstddef>
#include <cstdint>

namespace roughcut::local {

/// Scrambles bits (the SplitMix64 finalizer).
constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Random numbers that, unlike the standard distributions, are the same with every library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scrambled(seed)) {}

  std::uint64_t bits() { return scrambled(state_++); }
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(((bits() >> 32) * count) >> 32);
  }
  /// From 0 up to 1.
  double share() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace roughcut::local
