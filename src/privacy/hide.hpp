#pragma once

#include <functional>

#include "roughcut/privacy/audit.hpp"
#include "roughcut/privacy/hide_result.hpp"

namespace roughcut {

/// What a local release makes of known numbers and dates.
enum class NumbersAs { ranges, means };

struct HideOptions {
  AuditOptions audit;  ///< The policy, and how the data is read.
  bool global = false;
  std::optional<Fraction> suppress;  ///< With `global`: the share of rows that may be all `*`.
  bool leave_room = false;           ///< For later batches, within that share.
  LossMeasure loss = LossMeasure::spread;
  NumbersAs numbers = NumbersAs::ranges;
  std::vector<std::string> importance;  ///< COL=WEIGHT
  double effort = 1;
  bool keep_order = false;
  bool tradeoff = false;
  /// No option: how hard to seek the source's leaks, which not every output lists.
  enum class Listing { none, quick, as_audit };
  Listing listing = Listing::quick;

  void declare(Options& options);
};

struct Subject;
/// Is shown the source and the finished release, each as the policy reads it.
using ReleaseObserver = std::function<void(const Subject& source, const Subject& release)>;

/// Makes a safe release with little loss, and audits it afresh. Throws UnsafeError if no release
/// can meet the policy.
HideResult hide(const Dataset& data, const HideOptions& options, Job& job,
                const ReleaseObserver& observer = {});

/// Throws what `hide` would before it begins to search.
void refuse_unfit_for_hiding(const Dataset& data, const HideOptions& options, Job& job);

/// An audit's settings, followed by those of the release.
std::vector<Setting> hide_settings(std::vector<Setting> settings, const HideOptions& options,
                                   bool global);

/// The rule set of `hide --global`, without a release.
Plan learn_plan(const Dataset& data, const HideOptions& options, Job& job);

}  // namespace roughcut
