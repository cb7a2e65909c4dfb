#pragma once

#include <cstdint>

/// Draws among equal rows need a seed that follows from the source, so that runs repeat, but that a
/// reader cannot find by trying every source that fits the release.
namespace roughcut::local {

class Source;

struct Seed {
  std::uint64_t bits = 0;
  bool is_private = false;  ///< Otherwise no draw may decide what the release shows of a secret.
};

/// A hash of all that the rows hold. Equal rows hash alike, so that is private only if many secrets
/// are in classes too small to show their own counts. Where odd rows stand beside large classes,
/// and lending saves most, the order of their rows may make up for that.
Seed seed_of(const Source& source);

}  // namespace roughcut::local
